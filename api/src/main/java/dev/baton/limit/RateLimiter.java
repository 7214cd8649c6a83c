package dev.baton.limit;

import dev.baton.OutagePolicy;
import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Limits how often each subject, such as a user or an address, may act. Only the server's clock counts. A request is
 * charged once however often it has to be sent, and no fault in the network grants an extra permit.
 */
public interface RateLimiter {
    /** Returns this limiter's name. */
    String name();

    /** Asks for one permit, as {@link #tryAcquire(String, Cost)} does. */
    default Decision tryAcquire(String subject) {
        return tryAcquire(subject, 1);
    }

    /** Asks for so many permits of every limit, as {@link #tryAcquire(String, Cost)} does. */
    default Decision tryAcquire(String subject, long permits) {
        return tryAcquire(subject, Cost.of(permits));
    }

    /**
     * Charges every limit its part of the cost if all have room, and none otherwise. It does not wait, and does not stand
     * in line behind those who do. A request for more than a limit holds is a denial that {@linkplain
     * Decision#canNeverPass says so}.
     *
     * @param subject any text of 1 byte to 1 KiB
     * @throws IllegalArgumentException if the cost takes nothing from any limit, or names a unit that none counts
     */
    Decision tryAcquire(String subject, Cost cost);

    /** Waits for so many permits of every limit, as {@link #tryAcquireWithin(String, Cost, Duration)} does. */
    default Decision tryAcquireWithin(String subject, long permits, Duration wait) {
        return tryAcquireWithin(subject, Cost.of(permits), wait);
    }

    /**
     * Waits until the cost is charged, or it is clear that it will not be within {@code wait}. A subject's waiters are
     * served in their order of arrival, in all processes.
     *
     * @throws WaitInterruptedException if the thread is interrupted
     */
    Decision tryAcquireWithin(String subject, Cost cost, Duration wait);

    /** Reserves so many permits of every limit, as {@link #reserve(String, Cost)} does. */
    default Reservation reserve(String subject, long permits) {
        return reserve(subject, Cost.of(permits));
    }

    /** As {@link #tryAcquire(String, Cost)}, for an estimate that can be corrected later. */
    Reservation reserve(String subject, Cost estimate);

    /** Waits to reserve so many permits of every limit, as {@link #reserveWithin(String, Cost, Duration)} does. */
    default Reservation reserveWithin(String subject, long permits, Duration wait) {
        return reserveWithin(subject, Cost.of(permits), wait);
    }

    /** As {@link #tryAcquireWithin(String, Cost, Duration)}, for an estimate that can be corrected later. */
    Reservation reserveWithin(String subject, Cost estimate, Duration wait);

    /** Returns whether one permit would be granted now, and charges nothing. */
    Decision peek(String subject);

    /**
     * Denies all of a subject's requests for so long, whatever their limits, and holds its waiters back. A block that
     * ends later stays as it is. It uses no permits, and no outage policy applies.
     *
     * @param duration from zero, which does nothing, to 10 years
     */
    void blockFor(String subject, Duration duration);

    /**
     * Forgets what a subject has used, lifts its block, and ends its reservations. Shared limits keep their usage.
     */
    void reset(String subject);

    /**
     * Returns a handle with a policy for requests and peeks during an outage. A denial is for a second.
     */
    RateLimiter withOutagePolicy(OutagePolicy policy);

    /**
     * Returns a handle whose reservations can be settled for so long. The default is an hour. The server keeps a small
     * record of each until it is settled, or that time is over.
     */
    RateLimiter withReservationLifetime(Duration lifetime);

    /**
     * Returns a handle that remembers the denials of {@code tryAcquire} and {@code reserve}, and repeats them without
     * asking the server: until their {@code retryAfter}, for {@code atMost} at the longest, and only for requests that
     * are at least as large. So permits that come back early may go unseen for that long. Keep the handle, since the
     * memory is its own.
     */
    RateLimiter withLocalDenials(Duration atMost);

    /**
     * Returns a handle whose {@code tryAcquire} takes a subject's permits from the server so many at a time, and spends
     * them in this process. What it has not spent after {@code atMost} it gives back. All processes together never get
     * more than the limits granted, but a permit may be spent up to that long after it was charged, even during a
     * {@linkplain #blockFor block} that another client began, and one process may hold permits that another wants: up to
     * twice {@code permits} for a busy subject. Keep the handle, since the permits are its own.
     *
     * @throws IllegalArgumentException if {@code permits} is not positive, or more than a limit holds
     */
    RateLimiter withPrefetch(long permits, Duration atMost);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link RateLimiter}, without blocking. */
    interface Async {
        /** As {@link RateLimiter#tryAcquire(String)}. */
        default CompletableFuture<Decision> tryAcquire(String subject) {
            return tryAcquire(subject, 1);
        }

        /** As {@link RateLimiter#tryAcquire(String, long)}. */
        default CompletableFuture<Decision> tryAcquire(String subject, long permits) {
            return tryAcquire(subject, Cost.of(permits));
        }

        /** As {@link RateLimiter#tryAcquire(String, Cost)}. */
        CompletableFuture<Decision> tryAcquire(String subject, Cost cost);

        /** As {@link RateLimiter#tryAcquireWithin(String, long, Duration)}. */
        default CompletableFuture<Decision> tryAcquireWithin(String subject, long permits, Duration wait) {
            return tryAcquireWithin(subject, Cost.of(permits), wait);
        }

        /** As {@link RateLimiter#tryAcquireWithin(String, Cost, Duration)}. */
        CompletableFuture<Decision> tryAcquireWithin(String subject, Cost cost, Duration wait);

        /** As {@link RateLimiter#reserve(String, long)}. */
        default CompletableFuture<Reservation> reserve(String subject, long permits) {
            return reserve(subject, Cost.of(permits));
        }

        /** As {@link RateLimiter#reserve(String, Cost)}. */
        CompletableFuture<Reservation> reserve(String subject, Cost estimate);

        /** As {@link RateLimiter#reserveWithin(String, long, Duration)}. */
        default CompletableFuture<Reservation> reserveWithin(String subject, long permits, Duration wait) {
            return reserveWithin(subject, Cost.of(permits), wait);
        }

        /** As {@link RateLimiter#reserveWithin(String, Cost, Duration)}. */
        CompletableFuture<Reservation> reserveWithin(String subject, Cost estimate, Duration wait);

        /** As {@link RateLimiter#peek}. */
        CompletableFuture<Decision> peek(String subject);

        /** As {@link RateLimiter#blockFor}. */
        CompletableFuture<@Nullable Void> blockFor(String subject, Duration duration);

        /** As {@link RateLimiter#reset}. */
        CompletableFuture<@Nullable Void> reset(String subject);
    }
}
