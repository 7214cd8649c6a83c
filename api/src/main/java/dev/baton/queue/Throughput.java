package dev.baton.queue;

import java.time.Instant;

/** How many attempts at a queue's messages ended in one interval, over all its consumers but those of version 0.1. */
public interface Throughput {
    /** Returns when the interval began, on the server's clock. */
    Instant start();

    /** Returns when it ended. For the one that is still running, that is when it was read. */
    Instant end();

    /** Returns how many messages were acknowledged. */
    long completed();

    /**
     * Returns how many attempts failed, whether or not their messages get another. One whose visibility timeout has run out
     * counts when a poll notices that. One that is deferred or given back does not count.
     */
    long failed();
}
