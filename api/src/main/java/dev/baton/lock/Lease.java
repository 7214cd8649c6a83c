package dev.baton.lock;

import java.util.concurrent.CompletableFuture;

/** The right to hold a lock for a time. It is not tied to a thread. */
public interface Lease extends AutoCloseable {
    /** Returns the lock's name. */
    String name();

    /**
     * Returns a number above that of every earlier lease on this lock. A resource that refuses a token below the
     * highest it has seen is safe from a holder that was paused past its lease.
     */
    long fencingToken();

    /**
     * Returns whether this lease is valid, judged on this process's clock with no I/O. It turns false before the lock
     * can be granted to another, even when the server cannot be reached, and then stays false.
     */
    boolean isHeld();

    /**
     * Runs {@code callback} once, on the executor, if this lease ends before it is released: its term ran out, the
     * server no longer has it, or its {@code Baton} was closed. If that has happened, it runs straight away.
     */
    void onLost(Runnable callback);

    /**
     * Gives the lock to the next waiter, or frees it. It never disturbs another holder. Once it has answered, a repeat
     * gives the same answer. If it throws, the lease is no longer held or renewed, and Baton goes on trying to release
     * it.
     *
     * @return true if the lease was held up to this call, and false if it had been lost
     */
    boolean release();

    /** As {@link #release}, but a failure is logged and not thrown. */
    @Override
    void close();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Lease}, without blocking. */
    interface Async {
        /** As {@link Lease#release}. Cancelling the future does not stop the release. */
        CompletableFuture<Boolean> release();
    }
}
