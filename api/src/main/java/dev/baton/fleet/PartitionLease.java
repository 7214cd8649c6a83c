package dev.baton.fleet;

import java.util.concurrent.CompletionStage;

/** The right to work on one partition. Baton renews it, and ends it when the partition moves. */
public interface PartitionLease {
    /** Returns the partition's number, from 0. */
    int partition();

    /**
     * Returns a number above that of every earlier lease on this partition. A resource that refuses a token below the
     * highest it has seen for the partition is safe from an owner that was paused past its lease.
     */
    long fencingToken();

    /**
     * Returns whether this lease is valid, judged on this process's clock with no I/O. It turns false before another
     * member can get the partition, even when the server cannot be reached, and then stays false.
     */
    boolean isHeld();

    /**
     * Has this lease's revocation last until {@code work} has completed in any way, as if {@link
     * Partitions.Listener#onRevoked} had waited for it. Call it before that has returned.
     */
    void keepOthersOutUntil(CompletionStage<?> work);
}
