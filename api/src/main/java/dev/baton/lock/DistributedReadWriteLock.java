package dev.baton.lock;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;

/** A lock for many readers or one writer. All are served in the order that they arrive, so neither side starves. */
public interface DistributedReadWriteLock {
    /** Returns this lock's name. */
    String name();

    /** Returns the side for readers, each of which gets a lease of its own. */
    DistributedLock readLock();

    /** Returns the side for writers. */
    DistributedLock writeLock();

    /**
     * Turns a write lease into a read lease with the same token, with no writer in between. The write lease ends
     * whatever the outcome.
     *
     * @throws LeaseLostException if it had ended already
     * @throws IllegalArgumentException if it is not a write lease on this lock
     */
    Lease downgrade(Lease write);

    /**
     * Returns both sides' {@linkplain DistributedLock#asLock views}. A writer may take the read lock too, and
     * downgrades by unlocking the write lock first. A reader that asks for the write lock would wait for itself, so its
     * {@code tryLock} returns false at once and its {@code lock} throws {@link IllegalMonitorStateException}.
     */
    ReadWriteLock asReadWriteLock();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link DistributedReadWriteLock}, without blocking. */
    interface Async {
        /** As {@link DistributedReadWriteLock#downgrade}. */
        CompletableFuture<Lease> downgrade(Lease write);
    }
}
