package dev.baton.lock;

import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;

/**
 * A lock that one {@link Lease} holds at a time. Waiters are served in the order that they reached the server. It is
 * not reentrant, but {@link #asLock} is.
 *
 * <p>A call that ends without a lease, for any reason, leaves nothing held. A wait begins with one call to the server,
 * which may fail or take the call timeout like any other. Once in line, a waiter rides out an outage.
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
     * Returns a view that is reentrant for one {@code Baton}, name and thread, whichever handle it came from. It has no
     * conditions. {@code unlock()} throws {@link IllegalMonitorStateException} on a thread that does not hold it. If the
     * lease was lost, locking again and the last {@code unlock()} throw {@link LeaseLostException}.
     */
    Lock asLock();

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
    }
}
