package dev.baton.queue;

import java.time.Duration;
import java.time.Instant;

/**
 * A live worker, as its queue had it at one moment. All the workers that one client has on the queue count as one. Its
 * times are on the server's clock.
 */
public interface WorkerStatus {
    /** Returns its client's id, which is the {@link QueuedMessage#worker} of each message that it has. */
    String id();

    /** Returns the name that its host gives itself. */
    String host();

    /** Returns its process, as {@code <process id>@<host>}. */
    String process();

    /** Returns how many messages it can handle at once. */
    long concurrency();

    /** Returns when it started. */
    Instant startedAt();

    /** Returns when it was last heard. It calls every 10 seconds, or less often if its client works on over 1,000 queues. */
    Instant lastHeard();

    /** Returns how long before this listing it was last heard. */
    Duration silence();
}
