package dev.baton.core.client;

import dev.baton.core.fleet.Rosters;
import dev.baton.core.limit.Limiters;
import dev.baton.core.lock.Locks;
import dev.baton.core.queue.Queues;
import dev.baton.core.queue.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Closes a client. Handlers and holders stop first, while calls still work, so that they can tidy up. Each step is
 * bounded.
 *
 * <p>A caller that is itself a handler or callback may be what a step waits for, or may occupy the executor that it
 * needs. So such a caller never waits for a holder or for another caller, and leaves what remains to a new thread.
 */
final class Shutdown {
    private final ClientParts parts;
    private final Locks locks;
    private final Rosters rosters;
    private final Limiters limiters;
    private final Workers workers;
    private final Queues queues;
    private final AtomicBoolean begun = new AtomicBoolean();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Shutdown(ClientParts parts, Locks locks, Rosters rosters, Limiters limiters, Workers workers, Queues queues) {
        this.parts = parts;
        this.locks = locks;
        this.rosters = rosters;
        this.limiters = limiters;
        this.workers = workers;
        this.queues = queues;
    }

    void run() {
        boolean mayWait = !parts.callbacks.isInCallback();
        if (mayWait) {
            locks.skipHoldsOfThisThread();
        }
        if (begun.getAndSet(true)) {
            if (mayWait) {
                done.join();
            }
            return;
        }
        try {
            workers.stopAll();
            // Waiters go first, or they would be granted what the holders give up.
            parts.waits.failAll();
            CompletableFuture<?> holdersStopped = CompletableFuture.allOf(locks.close(), rosters.close());
            if (mayWait || (holdersStopped.isDone() && workers.isEmpty())) {
                finish(holdersStopped);
            } else {
                Thread rest = new Thread(() -> finish(holdersStopped), "baton-close");
                rest.setDaemon(false);
                rest.start();
            }
        } catch (RuntimeException | Error e) {
            done.complete(false);
            throw e;
        }
    }

    private void finish(CompletableFuture<?> holdersStopped) {
        try {
            // For a handler that began the closing.
            workers.stopAll();
            holdersStopped.join();
            queues.closeSchedules();
            limiters.close().join();
            parts.lifecycle.beginClosing();
            // Calls have worked until now, so there may be new waits and leases.
            parts.waits.failAll();
            locks.close().join();
            parts.close(() -> queues.hasClosingSchedules() || limiters.hasCallsToMake());
        } finally {
            done.complete(true);
        }
    }
}
