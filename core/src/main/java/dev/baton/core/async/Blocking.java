package dev.baton.core.async;

import com.google.common.base.Throwables;
import dev.baton.WaitInterruptedException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blocks an application's thread until an operation's future completes, and throws its failure as it is. */
public final class Blocking {
    private static final int MOST_YIELDS = 4;

    private Blocking() {}

    /** Waits for a call that ends within its timeout. An interrupt is kept for later. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> answer) {
        try {
            return answer.isDone() ? answer.join() : block(answer, answer::join);
        } catch (CompletionException e) {
            Throwable cause = Futures.unwrap(e);
            // It was made on another thread, whose stack would not tell the caller which of its calls failed.
            Throwables.throwIfUnchecked(cause.fillInStackTrace());
            throw e;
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
            if (block(answer, () -> endsUninterrupted(answer)) || !answer.cancel(false)) {
                return join(answer);
            }
        }
        throw new WaitInterruptedException("The wait for " + what + " was interrupted");
    }

    /** Waits for a future to end in any way. If this thread is interrupted first, it returns false and keeps that. */
    private static boolean endsUninterrupted(Future<?> answer) {
        try {
            answer.get();
            return true;
        } catch (ExecutionException e) {
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Runs {@code sleep}, which blocks until the answer comes, and tells those who need to know of a blocked thread. */
    private static <T extends @Nullable Object> T block(Future<?> answer, Supplier<T> sleep) {
        WatchedTasks.waitsFor(answer);
        long began = BriefWaits.begin(answer);
        try {
            return sleep.get();
        } finally {
            WatchedTasks.waitsFor(null);
            BriefWaits.end(began);
        }
    }
}
