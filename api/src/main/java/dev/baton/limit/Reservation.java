package dev.baton.limit;

import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import java.util.concurrent.CompletableFuture;

/**
 * An estimate that a limiter has charged, and that can be corrected once to what the work really cost. One that is
 * never settled stays charged.
 */
public interface Reservation {
    /** Returns the limiter's answer. Do the work only if it is allowed. */
    Decision decision();

    /**
     * Corrects the charge on every limit to {@code actual}, as {@link #settle(Cost)} does.
     *
     * @throws IllegalArgumentException if the reservation was for a cost with units, and {@code actual} is not zero
     */
    boolean settle(long actual);

    /**
     * Corrects the charge. A lower cost gives back only what is still this reservation's: nothing to a later window, and
     * nothing that a bucket has refilled since. A higher cost is charged even past the limit, and the subject waits that
     * off.
     *
     * <p>No outage policy applies. After an {@link OutcomeUnknownException} it is safe to call this again.
     *
     * @param actual from zero to 10<sup>15</sup> for each limit
     * @return false, with nothing changed, if it was settled before, in any process; if its {@linkplain
     *     RateLimiter#withReservationLifetime lifetime} is over, or its subject was reset; or if it charged nothing,
     *     since it was denied or an outage policy allowed it
     * @throws IllegalArgumentException if {@code actual} leaves out a unit that the reservation named, unless it is
     *     {@code Cost.of(0)}, or names one that no limit counts
     */
    boolean settle(Cost actual);

    /**
     * Returns a text from which {@link Baton#importReservation} makes this reservation in any process. It shows the
     * subject to whoever reads it. This one stays usable, and whichever is settled first counts.
     *
     * @throws IllegalStateException if it was denied
     */
    String export();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Reservation}, without blocking. */
    interface Async {
        /** As {@link Reservation#settle(long)}. */
        CompletableFuture<Boolean> settle(long actual);

        /** As {@link Reservation#settle(Cost)}. */
        CompletableFuture<Boolean> settle(Cost actual);
    }
}
