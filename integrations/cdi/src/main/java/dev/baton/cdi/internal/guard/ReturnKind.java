package dev.baton.cdi.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.reflect.TypeToken;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.guard.method.Types;
import java.util.Set;

/** How a method shows that its work has ended. */
enum ReturnKind {
    /** It returns. */
    PLAIN,
    /** Its {@code CompletionStage} completes. */
    STAGE,
    /** Its {@code Uni} emits, for each subscription. */
    UNI;

    /** With one of these, a method answers after it has returned. */
    private static final Set<String> LATER_ANSWERS =
            Set.of("jakarta.ws.rs.container.AsyncResponse", "jakarta.ws.rs.sse.SseEventSink");

    /** Returns a method's kind, and refuses one whose work would go on after its guards have ended. */
    static ReturnKind of(BeanMethod method) {
        ReturnKind kind = switch (returnType(method).getRawType().getName()) {
            case "java.util.concurrent.CompletionStage", "java.util.concurrent.CompletableFuture" -> STAGE;
            case "io.smallrye.mutiny.Uni" -> UNI;
            default -> PLAIN;
        };
        PayloadCodecs.withContents(kind.resultType(method))
                .forEach(type ->
                        checkArgument(!Types.worksLater(type.getRawType()), "%s", unseenEnd(type.getRawType())));
        boolean mustSeeEnd = method.annotation(Locked.class).isPresent()
                || method.annotation(Idempotent.class).isPresent();
        for (Class<?> parameter : method.parameterClasses()) {
            checkArgument(
                    !parameter.getName().equals("kotlin.coroutines.Continuation"),
                    "it is a suspending function. Return a Uni instead");
            checkArgument(!mustSeeEnd || !LATER_ANSWERS.contains(parameter.getName()), "%s", unseenEnd(parameter));
        }
        return kind;
    }

    static String unseenEnd(Class<?> type) {
        return "the work of its " + type.getSimpleName() + " would go on after the method, unguarded. Return a finished"
                + " result such as a List, or declare a CompletionStage or a Uni of one";
    }

    /** Returns the type of what a method of this kind gives in the end. */
    TypeToken<?> resultType(BeanMethod method) {
        TypeToken<?> returned = returnType(method);
        return this == PLAIN
                ? returned
                : returned.resolveType(returned.getRawType().getTypeParameters()[0]);
    }

    private static TypeToken<?> returnType(BeanMethod method) {
        return method.resolve(method.method().getGenericReturnType());
    }
}
