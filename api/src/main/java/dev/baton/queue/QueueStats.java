package dev.baton.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;

/** A queue's counts at one moment. A message that has expired does not count as waiting. */
public interface QueueStats {
    /** Returns how many messages are due. */
    long ready();

    /** Returns how many are not yet due. */
    long delayed();

    /** Returns how many consumers have. */
    long inFlight();

    /** Returns how many dead letters there are. */
    long dead();

    /**
     * Returns how long the oldest due message has been due, or zero if none is. Those of {@linkplain MessageGroup#pause
     * paused groups} are left out. Among over 100 groups it may be too low, if more than four paused ones
     * have older messages.
     */
    Duration lag();

    /** Returns whether the queue is paused. */
    boolean isPaused();

    /** Returns the {@linkplain QueueOptions#withMaxAttempts limit on attempts} that is stored with the queue. */
    OptionalInt maxAttempts();

    /** Returns the {@linkplain QueueOptions#withGroupConcurrency cap on a group} that is stored with the queue. */
    OptionalInt groupConcurrency();

    /** Returns when these were counted, on the server's clock. */
    Instant readAt();
}
