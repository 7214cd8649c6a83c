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
    private static final int MOST_YIELDS = 4;

    private Blocking() {}

    /** Waits for a call that ends within its timeout. An interrupt is kept for later. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> answer) {
        if (answer.isDone() && !answer.isCompletedExceptionally()) {
            return answer.join();
        }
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

    /**
     * As {@link #join}, for an answer that is well on its way and that many threads wait for. They first offer their cores
     * to those that bring it, a few times, which costs far less than putting them all to sleep and waking them again.
     */
    public static <T> T joinImminent(CompletableFuture<T> answer) {
        for (int yields = 0; yields < MOST_YIELDS && !answer.isDone(); yields++) {
            BriefWaits.yieldCore();
        }
        return join(answer);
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
