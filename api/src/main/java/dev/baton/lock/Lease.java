package dev.baton.lock;

import dev.baton.Baton;
import dev.baton.OutagePolicy;
import dev.baton.Registration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The right to hold a lock, or a share of one, for a time. It is not tied to a thread. */
public interface Lease extends AutoCloseable {
    /** Returns the lock's name. That of a multi-lock is its names, joined by commas. */
    String name();

    /**
     * Returns a number above that of every earlier lease on this lock. A resource that refuses a token below the
     * highest it has seen is safe from a holder that was paused past its lease. Only an exclusive lease can fence.
     *
     * @throws IllegalStateException if this lease is on several names, or is not {@linkplain #isBacked backed}
     */
    long fencingToken();

    /**
     * Returns the token for one name of a multi-lock.
     *
     * @throws IllegalArgumentException if this lease is not on that name
     */
    long fencingToken(String name);

    /**
     * Returns whether this lease is valid, judged on this process's clock with no I/O. It turns false before the lock
     * can be granted to another, even when the server cannot be reached, and then stays false. A forced release, or a
     * server that lost its data, is noticed at the next renewal.
     */
    boolean isHeld();

    /** Returns false if the server knows nothing of this lease, because {@link OutagePolicy#ALLOW} gave it. */
    boolean isBacked();

    /**
     * Runs {@code callback} once, on the executor, if this lease ends before it is released: its term or maximum hold
     * ran out, the server no longer has it, or its {@code Baton} was closed. If that has happened, it runs straight
     * away.
     *
     * <p>Baton releases the lock only once these callbacks and the task of {@code callLocked} or {@code runOrSkip} have
     * returned, and a {@link LeaseLock} has been unlocked, or after 10 seconds. So a callback that waits for the work
     * to stop keeps the next holder out meanwhile. A term that has run out on the server cannot be held back.
     */
    void onLost(Runnable callback);

    /**
     * If this lease ends before it is released, keeps the next holder out until {@code work} has completed in any way,
     * for 10 s at most. It is for work that runs outside {@link DistributedLock#callLocked} and {@link #onLost}.
     */
    void keepOthersOutUntil(CompletionStage<?> work);

    /**
     * Says that the current thread works under this lease until the registration is closed, which any thread may do. As
     * for the task of {@link DistributedLock#callLocked}, a loss keeps the next holder out meanwhile, and the lease is
     * among the thread's {@link Baton#currentLeases}.
     */
    Registration bindToCurrentThread();

    /**
     * Makes the span of this hold the thread's current span, until the same thread closes the registration. The task of
     * {@link DistributedLock#callLocked} runs like that. It does nothing without a {@linkplain dev.baton.BatonTracer tracer},
     * or for a lease that was imported or downgraded.
     */
    Registration makeSpanCurrent();

    /**
     * Makes this lease last for at least {@code term} from now, within its maximum hold. Returns false if it has ended.
     */
    boolean extend(Duration term);

    /**
     * Hands this lease over as text for {@link Baton#importLease}. This handle is no longer held, renewed or able to
     * release. A lease that renews itself has one term left in which to be imported.
     *
     * @throws LeaseLostException if the lease has ended
     */
    String export();

    /**
     * Gives the lock to the next waiter, or frees it. It never disturbs another holder. Once it has answered, a repeat
     * gives the same answer. If it throws, the lease is no longer held or renewed, and Baton goes on trying to release
     * it.
     *
     * @return true if the lease was held up to this call, and false if it had been lost or handed over
     */
    boolean release();

    /** As {@link #release}, but a failure is logged and not thrown. */
    @Override
    void close();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Lease}, without blocking. Cancelling a future does not stop its operation. */
    interface Async {
        /** As {@link Lease#extend}. */
        CompletableFuture<Boolean> extend(Duration term);

        /** As {@link Lease#export}. */
        CompletableFuture<String> export();

        /** As {@link Lease#release}. */
        CompletableFuture<Boolean> release();
    }
}
