package dev.baton.internal;

import dev.baton.limit.Reservation;
import java.util.concurrent.CompletableFuture;

/**
 * A limiter that can answer Baton without a thread that waits, and without the application's executor. Its futures
 * complete on a thread that must not be held up.
 */
public interface AnswersDirectly {
    /**
     * As {@link dev.baton.limit.RateLimiter#reserve(String, long)}, but it also works while the server's memory is full,
     * since it is workers that free memory.
     */
    CompletableFuture<Reservation> reserveForWorker(String subject, long permits);

    /** As {@link Reservation#settle(long)}, for what {@link #reserveForWorker} gave. */
    CompletableFuture<?> settleDirectly(Reservation reservation, long used);
}
