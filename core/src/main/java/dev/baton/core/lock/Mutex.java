package dev.baton.core.lock;

import dev.baton.core.call.Handover;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/** A lock's handle. */
final class Mutex implements DistributedLock {
    static final long FOREVER = Long.MAX_VALUE;

    private final Locks locks;
    private final String name;
    private final String key;
    private final LeaseOptions options;

    Mutex(Locks locks, String name, LeaseOptions options) {
        this.locks = locks;
        this.name = name;
        this.options = options;
        key = locks.path.keys().key("lock", name);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<Lease> tryAcquire() {
        return widen(Handover.join(start(0)));
    }

    @Override
    public Optional<Lease> tryAcquireWithin(Duration wait) {
        return await(nanos(wait));
    }

    @Override
    public Lease acquireWithin(Duration wait) {
        return orTimeOut(tryAcquireWithin(wait), wait);
    }

    @Override
    public Lease acquire() {
        return await(FOREVER).orElseThrow();
    }

    @Override
    public Lock asLock() {
        return new LockView(locks, this);
    }

    @Override
    public Async async() {
        return new Async() {
            @Override
            public CompletableFuture<Optional<Lease>> tryAcquire() {
                return later(0, lease -> lease);
            }

            @Override
            public CompletableFuture<Optional<Lease>> tryAcquireWithin(Duration wait) {
                return later(nanos(wait), lease -> lease);
            }

            @Override
            public CompletableFuture<Lease> acquireWithin(Duration wait) {
                return later(nanos(wait), lease -> orTimeOut(lease, wait));
            }

            @Override
            public CompletableFuture<Lease> acquire() {
                return later(FOREVER, Optional::orElseThrow);
            }
        };
    }

    @Override
    public String toString() {
        return "lock \"" + name + "\"";
    }

    Ticket newTicket() {
        return new Ticket(name, key, locks.path.newId(), 1, 1, options);
    }

    CompletableFuture<Optional<HeldLease>> start(long waitNanos) {
        return Acquisition.start(locks, this, waitNanos);
    }

    Optional<Lease> await(long waitNanos) {
        return widen(Handover.await(this, () -> start(waitNanos)));
    }

    private <T> CompletableFuture<T> later(long waitNanos, Function<Optional<Lease>, T> convert) {
        return locks.path
                .handover()
                .async(
                        start(waitNanos),
                        lease -> convert.apply(widen(lease)),
                        lease -> lease.ifPresent(HeldLease::giveBack));
    }

    private Lease orTimeOut(Optional<Lease> lease, Duration wait) {
        return lease.orElseThrow(
                () -> new LockTimeoutException("The " + this + " did not come free within " + wait.toMillis() + " ms"));
    }

    private static long nanos(Duration wait) {
        return Checks.delay("wait", wait).toNanos();
    }

    private static Optional<Lease> widen(Optional<HeldLease> lease) {
        return lease.map(Lease.class::cast);
    }
}
