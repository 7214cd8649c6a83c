package dev.baton.core.async;

import com.google.common.base.Throwables;
import dev.baton.WaitInterruptedException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blocks an application's thread until an operation's future completes, and throws its failure as it is. */
public final class Blocking {
    private Blocking() {}

    /** Waits for a call that ends within its timeout. An interrupt is kept for later. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> answer) {
        WatchedTasks.waitsFor(answer);
        long began = BriefWaits.begin(answer);
        try {
            return answer.join();
        } catch (CompletionException e) {
            Throwable cause = Futures.unwrap(e);
            // It was made on another thread, whose stack would not tell the caller which of its calls failed.
            Throwables.throwIfUnchecked(cause.fillInStackTrace());
            throw e;
        } finally {
            WatchedTasks.waitsFor(null);
            BriefWaits.end(began);
        }
    }

    /** Starts a wait and blocks until it ends. An interrupt withdraws it, unless it has just been answered. */
    public static <T> T await(Object what, Supplier<CompletableFuture<T>> start) {
        if (!Thread.currentThread().isInterrupted()) {
            CompletableFuture<T> answer = start.get();
            WatchedTasks.waitsFor(answer);
            long began = BriefWaits.begin(answer);
            try {
                return answer.get();
            } catch (ExecutionException e) {
                return join(answer);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                if (!answer.cancel(false)) {
                    return join(answer);
                }
            } finally {
                WatchedTasks.waitsFor(null);
                BriefWaits.end(began);
            }
        }
        throw new WaitInterruptedException("The wait for " + what + " was interrupted");
    }
}
