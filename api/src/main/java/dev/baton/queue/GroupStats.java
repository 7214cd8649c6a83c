package dev.baton.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A group's counts at one moment. Dead letters and messages that have expired are not among them. */
public interface GroupStats {
    /** Returns the group's name. */
    String name();

    /** Returns how many messages are due, whether or not the group may start one. */
    long ready();

    /** Returns how many are not yet due. */
    long delayed();

    /** Returns how many consumers have. One whose visibility timeout has ended counts until the queue's next poll. */
    long inFlight();

    /** Returns how long the oldest due message has been due, or zero if none is. */
    Duration lag();

    /** Returns whether the group is paused. */
    boolean isPaused();

    /** Returns when the group goes on, on the server's clock, if it is {@linkplain Delivery#deferGroup put off}. */
    Optional<Instant> deferredUntil();
}
