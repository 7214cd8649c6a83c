package dev.baton.core.lock;

import dev.baton.core.async.SystemExit;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a {@link WindDown} waits for: a callback, a locked task, or a thread's code between lock and unlock. */
public final class HolderWork {
    public final CompletableFuture<Boolean> finished = new CompletableFuture<>();

    private volatile @Nullable Thread thread;

    /** Notes that the current thread does this work, from now until {@link #finish}. */
    void startHere() {
        thread = Thread.currentThread();
    }

    /** Runs a part of this work on the current thread. */
    public void runHere(Runnable code) {
        startHere();
        try {
            code.run();
        } finally {
            thread = null;
        }
    }

    /** Notes that the work has ended, or will never start. */
    public void finish() {
        finished.complete(true);
    }

    /** Returns whether its thread has died or has called {@code System.exit}. */
    boolean canNeverFinish() {
        Thread current = thread;
        return current != null && (!current.isAlive() || SystemExit.wasCalledBy(current));
    }
}
