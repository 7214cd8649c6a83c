package dev.baton.limit;

import java.util.concurrent.CompletableFuture;

/**
 * Limits how often each subject, such as a user or an address, may act. Only the server's clock counts. A request that
 * is sent twice after a lost reply may be charged twice, and no fault in the network grants an extra permit.
 */
public interface RateLimiter {
    /** Returns this limiter's name. */
    String name();

    /** Asks for one permit, as {@link #tryAcquire(String, long)} does. */
    default Decision tryAcquire(String subject) {
        return tryAcquire(subject, 1);
    }

    /**
     * Charges {@code permits} to every limit if all have them, and to none otherwise. It does not wait.
     *
     * @param subject any text of 1 byte to 1 KiB
     * @throws IllegalArgumentException if {@code permits} is not positive, or more than a limit can ever hold
     */
    Decision tryAcquire(String subject, long permits);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link RateLimiter}, without blocking. */
    interface Async {
        /** As {@link RateLimiter#tryAcquire(String)}. */
        default CompletableFuture<Decision> tryAcquire(String subject) {
            return tryAcquire(subject, 1);
        }

        /** As {@link RateLimiter#tryAcquire(String, long)}. */
        CompletableFuture<Decision> tryAcquire(String subject, long permits);
    }
}
