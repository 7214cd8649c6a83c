package dev.baton.lock;

import dev.baton.OutagePolicy;

/**
 * A lock with a capacity. Each grant is a lease on some permits, so those of a dead holder return. A request is granted
 * when its permits fit beside those in use, and nobody is ahead of it. A lower capacity evicts no holder.
 */
public interface DistributedSemaphore extends DistributedLock {
    /** Returns a handle whose leases take this many permits, from 1 to the capacity. Default: 1. */
    DistributedSemaphore withPermits(int permits);

    /**
     * Returns a handle with a policy for when the server fails to answer the first call of an acquire. {@code ALLOW}
     * gives a lease that is not {@linkplain Lease#isBacked backed}. {@code DENY} acts as if the wait had run out, and
     * throws if the wait has no end.
     */
    DistributedSemaphore withOutagePolicy(OutagePolicy policy);
}
