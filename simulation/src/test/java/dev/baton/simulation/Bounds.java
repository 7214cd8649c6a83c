package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

/** How long things may take. {@code docs/architecture.md} states the same. */
final class Bounds {
    /** The longest that a message takes one way, when no fault delays it. */
    static final long LATENCY = 25 * MILLISECOND;

    /** What a few round trips, and the threads on their way, may add to any bound. */
    static final long SLACK = 20 * LATENCY;

    /** After the last fault, until clients have noticed and have sent what they owe, such as releases. */
    static final long RECOVERY = 2 * SECOND;

    /** Until a waiter finds what it waits for, even if its hint is lost. */
    static final long WAKE_UP = SECOND + SLACK;

    /** Until partitions have moved, without their revocations: the old owner and the new each look once. */
    static final long REBALANCE = 2 * WAKE_UP;

    /** How long a restarted server hands nothing out. It tells its age in whole seconds, which can add one. */
    static final long SETTLING = 3 * SECOND;

    private static final long HANDED_TERM = 2 * SECOND;

    private Bounds() {}

    /**
     * Returns how long a lock may be kept by holders and waiters who will never release it, since they have died or
     * are in a snapshot: for a term, and for the time that it is handed to each waiter.
     */
    static long abandonedLock(long term, int waiters) {
        return SETTLING + term + waiters * HANDED_TERM + term / 3;
    }
}
