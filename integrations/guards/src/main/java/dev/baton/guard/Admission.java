package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.baton.Registration;
import dev.baton.lock.LeaseLostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call that its guards have let in. Unless it is a replay, do its work and then {@link #exit}. */
public final class Admission {
    private final List<Guard.Pass> passes;
    private final Optional<Guard.Replay> replay;
    private final Optional<LockedCall> lock;
    private final LockScope scope;

    private final List<CompletableFuture<?>> unfinishedWork = new CopyOnWriteArrayList<>();
    private final AtomicBoolean exiting = new AtomicBoolean();

    Admission(List<Guard.Pass> passes, LockScope enclosing) {
        this.passes = passes;
        replay = first(Guard.Replay.class);
        lock = first(LockedCall.class);
        scope = lock.map(enclosing::with).orElse(enclosing);
    }

    private <T> Optional<T> first(Class<T> type) {
        return passes.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** Returns whether an earlier call has done the work. Then nothing is held, and the work must not run. */
    public boolean isReplay() {
        return replay.isPresent();
    }

    /** Returns the result of that earlier call. */
    public @Nullable Object replayedResult() {
        return replay.orElseThrow().result();
    }

    /** Returns the locks that the work runs under: those around the call, and its own. */
    public LockScope scope() {
        return scope;
    }

    /**
     * Says that this thread does a part of the work, until it closes the registration. {@link LockScope#ofThisThread} then
     * has its locks, and the hold of its own lock is the current span.
     */
    public Registration bindToThisThread() {
        Registration locks = scope.bindToThisThread();
        // A call inside another on the same lock is in that hold already, perhaps with spans between them.
        Optional<Registration> span = lock.filter(call -> !call.isNested)
                .map(call -> call.shared.lease().makeSpanCurrent());
        return () -> {
            span.ifPresent(Registration::close);
            locks.close();
        };
    }

    /** Runs a part of the work on this thread, {@linkplain #bindToThisThread bound} to it. */
    public @Nullable Object run(Guards.Work work) throws Throwable {
        Registration binding = bindToThisThread();
        try {
            return work.run();
        } finally {
            binding.close();
        }
    }

    /** Tells {@code stop} if the call's own lease is lost, so that work which can be cancelled is. */
    public void onLeaseLost(Consumer<LeaseLostException> stop) {
        lock.ifPresent(call -> call.shared.lease().onLost(() -> stop.accept(call.shared.lost())));
    }

    /** Holds a later {@link #exit} back until {@code work} has ended, as cancelled work may take a while to do. */
    public void keepUntil(CompletionStage<?> work) {
        unfinishedWork.add(work.handle((result, failure) -> true).toCompletableFuture());
    }

    /**
     * Holds a later {@link #exit} back for one term of the call's lock, as if its holder had died now. That is for work
     * which may still be running, and whose end nothing will report. Without a lock it does nothing.
     */
    public void keepForOneTerm() {
        lock.ifPresent(call -> {
            CompletableFuture<Boolean> over = new CompletableFuture<>();
            var unused = Scheduler.after(call.term, () -> over.completeAsync(() -> true, Scheduler.TASKS));
            keepUntil(over);
        });
    }

    /**
     * Leaves the guards, the innermost first. Only the first call does anything.
     *
     * @return a future that fails with {@link LeaseLostException} if the work succeeded but its lease was lost
     */
    public CompletableFuture<?> exit(Outcome outcome, CallStyle style) {
        if (exiting.getAndSet(true)) {
            return completedFuture(true);
        }
        return CompletableFuture.allOf(unfinishedWork.toArray(CompletableFuture<?>[]::new))
                .thenCompose(stopped -> Futures.inTurn(Lists.reverse(passes), pass -> pass.exit(outcome, style)))
                // The caller gets a dependent future, so cancelling it cannot skip anything.
                .thenApply(left -> true);
    }

    /** Leaves the guards once {@code work} has completed. The future then has its result, or else the reason why not. */
    public <T extends @Nullable Object> CompletableFuture<T> exitAfter(CompletionStage<T> work) {
        lock.ifPresent(call -> call.shared.leaveOwner());
        return work.handle((result, failure) -> failure == null
                        ? exit(Outcome.succeeded(result), CallStyle.ASYNCHRONOUS)
                        : exit(outcomeOf(failure), CallStyle.ASYNCHRONOUS).handle((left, ignored) -> true))
                .thenCompose(exit -> exit)
                .thenCompose(left -> work)
                .toCompletableFuture();
    }

    private static Outcome outcomeOf(Throwable failure) {
        return CallStyle.unwrap(failure) instanceof CancellationException ? Outcome.CANCELLED : Outcome.FAILED;
    }

    /** As {@link #run}, and if the work throws it leaves the guards first. */
    public @Nullable Object runOrExit(Guards.Work work) throws Throwable {
        try {
            return run(work);
        } catch (Throwable failure) {
            try {
                CallStyle.join(exit(Outcome.FAILED, CallStyle.BLOCKING));
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }
}
