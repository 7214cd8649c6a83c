package dev.baton.core.lock;

import dev.baton.WaitInterruptedException;
import dev.baton.core.call.Handover;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** A lock as {@link Lock} has it. Reentry is counted in the client, so the server sees one lease for all of it. */
final class LockView implements Lock {
    record Owner(String name, Thread thread) {}

    /** Only the owning thread touches it. */
    static final class Hold {
        private final Lease lease;
        private long count = 1;

        private Hold(Lease lease) {
            this.lease = lease;
        }
    }

    private final Locks locks;
    private final Mutex lock;

    LockView(Locks locks, Mutex lock) {
        this.locks = locks;
        this.lock = lock;
    }

    @Override
    public void lock() {
        take(() -> Handover.join(lock.start(Mutex.FOREVER)));
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        takeInterruptibly(Mutex.FOREVER);
    }

    @Override
    public boolean tryLock() {
        return take(lock::tryAcquire);
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return takeInterruptibly(unit.toNanos(time));
    }

    @Override
    public void unlock() {
        Hold hold = locks.holds.get(owner());
        if (hold == null) {
            throw new IllegalMonitorStateException("This thread does not hold " + lock);
        }
        if (--hold.count == 0) {
            locks.holds.remove(owner());
            if (!hold.lease.release()) {
                throw lost();
            }
        }
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("A distributed lock has no conditions");
    }

    @Override
    public String toString() {
        return lock.toString();
    }

    private boolean takeInterruptibly(long waitNanos) throws InterruptedException {
        try {
            if (!Thread.currentThread().isInterrupted()) {
                return take(() -> lock.await(Math.max(0, waitNanos)));
            }
        } catch (WaitInterruptedException e) {
            // Lock reports this by the checked exception below, with the flag cleared.
        }
        Thread.interrupted();
        throw new InterruptedException("The wait for " + lock + " was interrupted");
    }

    private boolean take(Supplier<Optional<? extends Lease>> acquire) {
        Hold hold = locks.holds.get(owner());
        if (hold == null) {
            Optional<? extends Lease> lease = acquire.get();
            lease.ifPresent(granted -> locks.holds.put(owner(), new Hold(granted)));
            return lease.isPresent();
        }
        if (!hold.lease.isHeld()) {
            throw lost();
        }
        hold.count++;
        return true;
    }

    private Owner owner() {
        return new Owner(lock.name(), Thread.currentThread());
    }

    private LeaseLostException lost() {
        return new LeaseLostException(
                "This thread's lease on " + lock + " was lost, so another may have held the lock");
    }
}
