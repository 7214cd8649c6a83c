package dev.baton.spring.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.Libraries;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/** Finds a method's {@link ReturnKind}, and refuses one whose work would go on after its guards have ended. */
final class ReturnKinds {
    private static final int DEEPEST_GENERIC = 3;

    private ReturnKinds() {}

    /**
     * Returns a method's kind.
     *
     * @param mustSeeEnd false if its only guard is a limit, which is done with a call once it has let that in
     */
    static ReturnKind of(AnnotatedMethod method, boolean mustSeeEnd) {
        Optional<ReturnKind> known = known(method, mustSeeEnd);
        if (!mustSeeEnd) {
            return known.orElseGet(() -> new PlainReturn(method, false));
        }
        checkArgument(
                known.isPresent() || !method.isSuspending(),
                "a suspending function needs the dependencies kotlinx-coroutines-reactor and kotlin-reflect");
        ReturnKind kind = known.orElseGet(() -> new PlainReturn(method, true));
        refuseLaterWork(kind.resultType(), DEEPEST_GENERIC);
        return kind;
    }

    private static Optional<ReturnKind> known(AnnotatedMethod method, boolean mustSeeEnd) {
        if (method.isSuspending()) {
            return Libraries.COROUTINES ? Optional.of(ReactiveReturn.suspending(method, mustSeeEnd)) : Optional.empty();
        }
        ResolvableType type = method.returnType();
        if (type.toClass() == CompletableFuture.class || type.toClass() == CompletionStage.class) {
            return Optional.of(new StageReturn(type.getGeneric(0)));
        }
        Optional<ReturnKind> reactive =
                Libraries.REACTOR ? ReactiveReturn.adapting(method, mustSeeEnd) : Optional.empty();
        return reactive.or(() -> Libraries.MVC && mustSeeEnd ? MvcAsyncReturn.of(method) : Optional.empty());
    }

    private static void refuseLaterWork(ResolvableType type, int depth) {
        checkArgument(
                !SpringTypes.worksLater(type.toClass()),
                "the work of its %s would go on after the method, and nothing says when that ends. Return a finished"
                        + " result such as a List, or directly a CompletableFuture or a reactive type. Reactive types need"
                        + " the dependency reactor-core, and Kotlin's need kotlinx-coroutines-reactor",
                type.toClass().getSimpleName());
        if (depth > 0) {
            Stream.of(type.getGenerics()).forEach(generic -> refuseLaterWork(generic, depth - 1));
        }
    }
}
