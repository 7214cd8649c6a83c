package dev.baton.spring.internal.guard;

import dev.baton.guard.Admission;
import dev.baton.guard.CallStyle;
import dev.baton.guard.Guards;
import dev.baton.guard.Outcome;
import dev.baton.spring.internal.AnnotatedMethod;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** Work that is over when the method returns. One that is declared to return any object may still return a future. */
record PlainReturn(AnnotatedMethod method, boolean mustSeeEnd) implements ReturnKind {
    @Override
    public ResolvableType resultType() {
        return method.returnType();
    }

    @Override
    public @Nullable Object invoke(Guards guards, Invocation invocation) throws Throwable {
        if (!mustSeeEnd) {
            return guards.call(invocation.onThisThread(), invocation::proceed);
        }
        Guards.Work work = () -> ResponseBodies.requireFinished(method, invocation.proceed());
        if (method.method().getReturnType() != Object.class) {
            return guards.call(invocation.onThisThread(), work);
        }
        Admission admission = guards.enterOnThisThread(invocation.onThisThread());
        if (admission.isReplay()) {
            return admission.replayedResult();
        }
        Object result = admission.runOrExit(() -> requireKnownEnd(work.run()));
        if (result instanceof CompletionStage<?> stage) {
            CompletableFuture<?> guarded = admission.exitAfter(stage);
            return result.getClass().isInstance(guarded) ? guarded : result;
        }
        CallStyle.join(admission.exit(Outcome.succeeded(result), CallStyle.BLOCKING));
        return result;
    }

    private @Nullable Object requireKnownEnd(@Nullable Object result) {
        if (result != null && !(result instanceof CompletionStage) && SpringTypes.worksLater(result.getClass())) {
            throw method.mistake(
                    "it returned a " + result.getClass().getName()
                            + ", whose work would run unguarded. Declare that as its return type",
                    null);
        }
        return result;
    }
}
