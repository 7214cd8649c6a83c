package dev.baton.spring.internal.guard;

import dev.baton.guard.method.Types;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/** Adds Spring's own classes to the answers of {@link Types}. */
final class SpringTypes {
    private static final Pattern WORKS_LATER = Pattern.compile(
            "org\\.springframework\\.web\\..*\\.(DeferredResult|WebAsyncTask|ResponseBodyEmitter|StreamingResponseBody)");

    private static final Pattern ARRIVES_LATER =
            Pattern.compile("org\\.springframework\\.http\\.codec\\.multipart\\.Part");

    private static final Pattern CONTAINER =
            Pattern.compile("org\\.springframework\\.(http\\.HttpEntity|messaging\\.Message)");

    private static final ClassValue<Boolean> LATER = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Types.worksLater(type) || Types.isNamed(WORKS_LATER, type);
        }
    };

    private SpringTypes() {}

    /** Returns whether a value of this type stands for work that may not have been done yet. */
    static boolean worksLater(Class<?> type) {
        return LATER.get(type);
    }

    /** Returns whether an argument of this type has data that is still to come, or directly holds one that has. */
    static boolean arrivesLater(ResolvableType type) {
        boolean isContainer = Types.isContainer(type.toClass()) || Types.isNamed(CONTAINER, type.toClass());
        return Stream.concat(Stream.of(type), isContainer ? Stream.of(type.getGenerics()) : Stream.empty())
                .map(ResolvableType::toClass)
                .anyMatch(each -> Types.arrivesLater(each) || Types.isNamed(ARRIVES_LATER, each));
    }
}
