package dev.baton.guard.method;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about classes that are answered by name, since the application may lack their libraries. */
public final class Types {
    private static final String ASYNCHRONOUS_VALUES =
            "java\\.util\\.concurrent\\.(Future|CompletionStage|Flow\\$Publisher)|org\\.reactivestreams\\.Publisher"
                    + "|io\\.reactivex\\..*Source|io\\.smallrye\\.mutiny\\.Uni|io\\.vertx\\.core\\.Future"
                    + "|kotlinx\\.coroutines\\.(Deferred|flow\\.Flow|channels\\.ReceiveChannel)";

    private static final Pattern ARRIVES_LATER = Pattern.compile(ASYNCHRONOUS_VALUES);

    private static final Pattern WORKS_LATER = Pattern.compile(ASYNCHRONOUS_VALUES
            + "|java\\.util\\.concurrent\\.Callable|java\\.util\\.stream\\.BaseStream"
            + "|kotlinx\\.coroutines\\.Job|kotlin\\.sequences\\.Sequence|jakarta\\.ws\\.rs\\.core\\.StreamingOutput");

    private static final Pattern CONTAINER = Pattern.compile("java\\.util\\.(Collection|Map|Optional)");

    private static final ClassValue<Boolean> LATER = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return isNamed(WORKS_LATER, type);
        }
    };

    private Types() {}

    /** Returns whether a result of this type stands for work that may not have been done yet. */
    public static boolean worksLater(Class<?> type) {
        return LATER.get(type);
    }

    /** Returns whether an argument of this type has data that is still to come. */
    public static boolean arrivesLater(Class<?> type) {
        return isNamed(ARRIVES_LATER, type);
    }

    /** Returns whether a value of this type holds values of its type arguments, as a list does. */
    public static boolean isContainer(Class<?> type) {
        return isNamed(CONTAINER, type);
    }

    /** Returns whether a class, or any that it extends or implements, has one of these names. */
    public static boolean isNamed(Pattern names, Class<?> type) {
        return hierarchyOf(type).map(Class::getName).anyMatch(names.asMatchPredicate());
    }

    /** Returns a class and all that it extends or implements, its superclasses before its own interfaces. */
    public static Stream<Class<?>> hierarchyOf(Class<?> type) {
        Stream<Class<?>> parents =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(Stream.of(type), parents.flatMap(Types::hierarchyOf));
    }

    /** Returns what an object's public getter of this name returns, or null if it has none. */
    public static @Nullable Object property(Object owner, String getter) {
        return hierarchyOf(owner.getClass())
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> method.getName().equals(getter) && method.getParameterCount() == 0)
                .filter(Method::trySetAccessible)
                .findFirst()
                .map(method -> read(method, owner))
                .orElse(null);
    }

    static @Nullable Object read(Method getter, Object owner) {
        try {
            return getter.invoke(owner);
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw e.getCause() instanceof RuntimeException thrown
                    ? thrown
                    : new IllegalStateException(getter + " has failed", e);
        }
    }
}
