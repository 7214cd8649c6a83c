package dev.baton.jedis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Runs the routes' lookups one at a time, on a thread that starts with the first, and at most four times a second. */
final class Lookups {
    private static final long PAUSE_MILLIS = 250;

    private record Waiter(CompletableFuture<?> result, Runnable next) {}

    private final Routes routes;
    private final Threads threads;

    // Guarded by this.
    private final List<Waiter> waiters = new ArrayList<>();
    private final Set<Server> suspects = new HashSet<>();
    private boolean requested;
    private boolean started;
    private boolean closed;

    Lookups(Routes routes, Threads threads) {
        this.routes = routes;
        this.threads = threads;
    }

    /** Runs the next step once a lookup has succeeded, or fails the result as the lookup did. */
    void afterNext(CompletableFuture<?> result, Runnable next) {
        synchronized (this) {
            if (!closed) {
                waiters.add(new Waiter(result, next));
                if (!started) {
                    started = true;
                    threads.start("lookup", this::lookUpUntilClosed);
                }
                return;
            }
        }
        result.completeExceptionally(Failures.closed());
    }

    synchronized void request() {
        requested = true;
    }

    synchronized void suspect(Server server) {
        if (started) {
            suspects.add(server);
            requested = true;
        }
    }

    private void lookUpUntilClosed() {
        try {
            do {
                lookUpIfDue();
            } while (pause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void lookUpIfDue() {
        Set<Server> suspected;
        synchronized (this) {
            if (waiters.isEmpty() && !requested && !routes.polls()) {
                return;
            }
            suspected = Set.copyOf(suspects);
            suspects.clear();
            requested = false;
        }
        try {
            routes.lookUp(suspected);
        } catch (RuntimeException e) {
            takeWaiters().forEach(waiter -> waiter.result.completeExceptionally(e));
            return;
        }
        takeWaiters().forEach(waiter -> waiter.next.run());
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early costs one more lookup.
    private synchronized boolean pause() throws InterruptedException {
        if (!closed) {
            wait(PAUSE_MILLIS);
        }
        return !closed;
    }

    private synchronized List<Waiter> takeWaiters() {
        List<Waiter> taken = List.copyOf(waiters);
        waiters.clear();
        return taken;
    }

    void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        takeWaiters().forEach(waiter -> waiter.result.completeExceptionally(Failures.closed()));
        routes.close();
    }
}
