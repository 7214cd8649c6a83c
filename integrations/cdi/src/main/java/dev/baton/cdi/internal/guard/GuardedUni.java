package dev.baton.cdi.internal.guard;

import static java.util.Objects.requireNonNull;

import dev.baton.guard.Admission;
import dev.baton.guard.CallStyle;
import dev.baton.guard.Outcome;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.TimeoutException;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.EmptyUniSubscription;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One subscription to a guarded method's {@code Uni}. It enters the guards, calls the method, subscribes to the work,
 * and passes its result on once the guards have been left. A lost lease cancels the work.
 */
final class GuardedUni implements UniSubscriber<@Nullable Object> {
    private record End(
            Outcome outcome,
            @Nullable Object item,
            @Nullable Throwable failure) {}

    private final GuardedMethod.Run run;
    private final UniEmitter<? super @Nullable Object> caller;
    private final @Nullable UniSteps enclosing = UniSteps.ofThisThread();
    private final Context context;
    private final boolean waitsOnThisThread;

    private final CompletableFuture<Boolean> callerHasGone = new CompletableFuture<>();
    private final CompletableFuture<UniSubscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<End> ended = new CompletableFuture<>();

    private GuardedUni(GuardedMethod.Run run, UniEmitter<? super @Nullable Object> caller) {
        this.run = run;
        this.caller = caller;
        context = caller.context();
        waitsOnThisThread = run.isBoundToThisThread() && Infrastructure.canCallerThreadBeBlocked();
    }

    /** Returns a {@code Uni} that makes a run for each subscriber. Its type is not named, for callers without Mutiny. */
    static Object of(Supplier<GuardedMethod.Run> runs) {
        return Uni.createFrom().emitter(caller -> new GuardedUni(runs.get(), caller).enter());
    }

    private void enter() {
        caller.onTermination(() -> callerHasGone.complete(true));
        CompletableFuture<Admission> entering =
                waitsOnThisThread ? run.enterNow(callerHasGone) : run.enterLater(callerHasGone);
        entering.whenComplete((admission, failure) -> {
            if (failure != null) {
                answer(null, failure);
            } else if (admission.isReplay()) {
                answer(admission.replayedResult(), null);
            } else {
                work(admission);
            }
        });
    }

    private void work(Admission admission) {
        UniSteps steps = new UniSteps(admission, enclosing);
        admission.onLeaseLost(this::stop);
        callerHasGone.thenRun(() -> stop(new CancellationException()));
        steps.run(this::subscribe);
        End soFar = ended.getNow(null);
        if (waitsOnThisThread
                && soFar != null
                && soFar.outcome != Outcome.CANCELLED
                && steps.running().isEmpty()) {
            // The subscriber goes on from here, on the thread that has its request.
            leave(admission, steps, soFar, CallStyle.BLOCKING);
        } else {
            ended.thenAccept(end -> exit(admission, steps, end));
        }
    }

    private void subscribe() {
        try {
            Uni<?> work = (Uni<?>) requireNonNull(run.proceed(), "The method returned null");
            work.subscribe().withSubscriber(this);
        } catch (Throwable failure) {
            onSubscribe(EmptyUniSubscription.DONE);
            onFailure(failure);
        }
    }

    private void stop(Throwable reason) {
        ended.complete(new End(Outcome.CANCELLED, null, reason));
    }

    private void exit(Admission admission, UniSteps steps, End end) {
        Runnable leave = () -> leave(admission, steps, end, CallStyle.ASYNCHRONOUS);
        if (end.outcome != Outcome.CANCELLED) {
            leave.run();
            return;
        }
        steps.noteCancellation(context);
        boolean started = subscription.isDone();
        CompletableFuture<?> cancelled = subscription.thenAcceptAsync(UniSubscription::cancel, run.eventLoop.resume());
        if (started) {
            cancelled.whenComplete((done, failure) -> leave.run());
        } else {
            // The work waits for an executor, which runs a source from outside the method although it is cancelled.
            admission.keepForOneTerm();
            leave.run();
        }
    }

    private void leave(Admission admission, UniSteps steps, End end, CallStyle style) {
        // Mutiny does not stop a step that is running, so the guards stay until it has returned.
        var running = steps.running();
        // After a cancellation, they also wait for the clean-up that follows.
        if (end.outcome == Outcome.CANCELLED) {
            admission.keepUntil(steps.idle());
        }
        running.forEach(admission::keepUntil);
        CompletableFuture<?> left = admission.exit(end.outcome, style);
        left.whenComplete((done, failure) -> steps.close());
        if (end.failure instanceof TimeoutException && !running.isEmpty()) {
            // The work's own timeout is there so that the caller does not wait for such a step.
            answer(null, end.failure);
        } else {
            left.whenCompleteAsync(
                    (done, failure) -> answer(end.item, end.failure == null ? failure : end.failure),
                    run.eventLoop.resume());
        }
    }

    private void answer(@Nullable Object item, @Nullable Throwable failure) {
        // Mutiny would log a failure that nobody is left to hear as dropped.
        if (callerHasGone.isDone()) {
            return;
        }
        if (failure == null) {
            caller.complete(item);
        } else {
            caller.fail(CallStyle.unwrap(failure));
        }
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public void onSubscribe(UniSubscription work) {
        subscription.complete(work);
    }

    @Override
    public void onItem(@Nullable Object item) {
        ended.complete(new End(Outcome.succeeded(item), item, null));
    }

    @Override
    public void onFailure(Throwable failure) {
        ended.complete(new End(Outcome.FAILED, null, failure));
    }
}
