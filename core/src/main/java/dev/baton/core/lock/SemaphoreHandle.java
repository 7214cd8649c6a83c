package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;

import dev.baton.OutagePolicy;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedSemaphore;
import java.util.List;

/** A semaphore's handle. */
final class SemaphoreHandle extends LockHandle implements DistributedSemaphore {
    private final Target target;

    SemaphoreHandle(Locks locks, Target target, OutagePolicy policy) {
        super(locks, List.of(target), policy);
        this.target = target;
    }

    @Override
    public DistributedSemaphore withPermits(int permits) {
        return new SemaphoreHandle(locks, target.weighing(Checks.count("permits", permits, target.capacity())), policy);
    }

    @Override
    public DistributedSemaphore withOutagePolicy(OutagePolicy given) {
        return new SemaphoreHandle(locks, target, requireNonNull(given, "policy"));
    }
}
