package dev.baton.lock;

import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lock that is held by {@link Lease}s: one at a time, unless it is a read lock or a semaphore. Waiters are served in
 * the order that they reached the server. It is not reentrant, but {@link #asLock} is.
 *
 * <p>A call that ends without a lease, for any reason, leaves nothing held. A wait begins with one call to the server,
 * which may fail or take the call timeout like any other. Once in line, a waiter rides out an outage. When its
 * time is up it looks once more and leaves the line, which takes a fifth of the call timeout if the server is silent.
 */
public interface DistributedLock {
    /** Returns this lock's name. */
    String name();

    /** Takes the lock if it is free and nobody is waiting for it. */
    Optional<Lease> tryAcquire();

    /**
     * Waits up to {@code wait} for the lock.
     *
     * @throws WaitInterruptedException if the thread is interrupted
     */
    Optional<Lease> tryAcquireWithin(Duration wait);

    /**
     * Waits up to {@code wait} for the lock.
     *
     * @throws LockTimeoutException if the wait runs out
     * @throws WaitInterruptedException if the thread is interrupted
     */
    Lease acquireWithin(Duration wait);

    /**
     * Waits for the lock, however long it takes.
     *
     * @throws WaitInterruptedException if the thread is interrupted
     */
    Lease acquire();

    /**
     * Acquires as {@link #acquireWithin} does, calls {@code task}, and releases.
     *
     * @throws LeaseLostException if the task returned, but the lease had been lost
     */
    <T extends @Nullable Object> T callLocked(Duration wait, Function<Lease, T> task);

    /**
     * Runs {@code task} if the lock is free, and returns whether it ran. The lock stays taken for at least {@code
     * minimumHold}, so a job that every instance schedules runs once if their clocks differ by less than that.
     *
     * @throws LeaseLostException if the task returned, but the lease had been lost
     */
    boolean runOrSkip(Duration minimumHold, Consumer<Lease> task);

    /** Returns who holds the lock and who waits. */
    LockStatus inspect();

    /**
     * Ends every lease on this lock and serves the line. Returns whether there was one. The holders are told first,
     * and the next is granted the lock once they have stopped, or after 2 s if they cannot be reached. This method waits
     * for that, for the call timeout at most.
     */
    boolean forceRelease();

    /**
     * As {@link #forceRelease}, for one holder that {@link #inspect} has shown, on any client. Other readers, and other
     * holders of permits, keep their leases. It returns false and changes nothing if that holder has meanwhile released,
     * expired, been revoked or passed its lease on. So it never takes the lock from a successor, and is safe to repeat.
     *
     * @throws IllegalArgumentException if the holder is not from an inspection of this lock
     */
    boolean revoke(LockStatus.Holder holder);

    /** Returns this lock as {@code java.util.concurrent} has it. */
    LeaseLock asLock();

    /**
     * Returns a lock that takes {@code legacy} and then {@link #asLock}, and unlocks them the other way round. While a
     * fleet moves to Baton, it excludes both the instances that still use the old lock and those that use only this
     * one.
     */
    Lock bridge(Lock legacy);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link DistributedLock}, without blocking. */
    interface Async {
        /** As {@link DistributedLock#tryAcquire}. */
        CompletableFuture<Optional<Lease>> tryAcquire();

        /** As {@link DistributedLock#tryAcquireWithin}. */
        CompletableFuture<Optional<Lease>> tryAcquireWithin(Duration wait);

        /** As {@link DistributedLock#acquireWithin}. */
        CompletableFuture<Lease> acquireWithin(Duration wait);

        /** As {@link DistributedLock#acquire}. */
        CompletableFuture<Lease> acquire();

        /** As {@link DistributedLock#callLocked}. The lock is held until the task's stage completes. */
        <T extends @Nullable Object> CompletableFuture<T> callLocked(
                Duration wait, Function<Lease, ? extends CompletionStage<T>> task);

        /** As {@link DistributedLock#runOrSkip}. The lock is held until the task's stage completes. */
        CompletableFuture<Boolean> runOrSkip(Duration minimumHold, Function<Lease, ? extends CompletionStage<?>> task);

        /** As {@link DistributedLock#inspect}. */
        CompletableFuture<LockStatus> inspect();

        /** As {@link DistributedLock#forceRelease}. */
        CompletableFuture<Boolean> forceRelease();

        /** As {@link DistributedLock#revoke}. */
        CompletableFuture<Boolean> revoke(LockStatus.Holder holder);
    }
}
