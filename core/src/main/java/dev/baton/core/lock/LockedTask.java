package dev.baton.core.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.Registration;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.lock.Lease;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs an application's task under a lease, and releases it whatever the task does. If the lease is lost meanwhile, its
 * release waits for the task.
 */
final class LockedTask {
    private LockedTask() {}

    static <T extends @Nullable Object> T call(LeaseHandle lease, Function<Lease, T> task) {
        T result;
        boolean held;
        Registration binding = lease.bindToCurrentThread();
        Registration span = lease.makeSpanCurrent();
        try {
            result = lease.context.callbacks.asCallback(() -> task.apply(lease));
        } finally {
            span.close();
            binding.close();
            held = Blocking.join(lease.finish());
        }
        if (!held) {
            throw lease.lost();
        }
        return result;
    }

    /** Cancelling the future ends the wait. A task that has started keeps its lease until its stage completes. */
    static <T extends @Nullable Object> CompletableFuture<T> start(
            Callbacks callbacks,
            CompletableFuture<Optional<LeaseHandle>> acquired,
            Function<Optional<LeaseHandle>, CompletionStage<T>> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Consumer<Throwable> fail = failure -> callbacks.run(() -> result.completeExceptionally(failure));
        Futures.when(result, () -> acquired.cancel(false));
        Futures.when(
                acquired,
                lease -> callbacks.run(() -> {
                    if (result.isDone()) {
                        lease.ifPresent(LeaseHandle::giveBack);
                        return;
                    }
                    Optional<HolderWork> holding = lease.map(LeaseHandle::delayReleaseOnLoss);
                    CompletableFuture<T> work = acquired.thenCompose(granted -> startInSpan(task, granted));
                    Futures.when(work, () -> holding.ifPresent(HolderWork::finish));
                    Futures.when(
                            work,
                            () -> lease.map(LeaseHandle::finish)
                                    .orElse(completedFuture(true))
                                    .thenAccept(held -> Futures.when(
                                            work,
                                            value -> {
                                                if (held) {
                                                    callbacks.run(() -> result.complete(value));
                                                } else {
                                                    fail.accept(
                                                            lease.orElseThrow().lost());
                                                }
                                            },
                                            fail)));
                }),
                fail);
        return result;
    }

    private static <T extends @Nullable Object> CompletionStage<T> startInSpan(
            Function<Optional<LeaseHandle>, CompletionStage<T>> task, Optional<LeaseHandle> lease) {
        if (lease.isEmpty()) {
            return task.apply(lease);
        }
        Registration span = lease.get().makeSpanCurrent();
        try (span) {
            return task.apply(lease);
        }
    }
}
