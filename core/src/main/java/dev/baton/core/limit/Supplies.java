package dev.baton.core.limit;

import dev.baton.core.async.ArrivalOrderedSet;
import dev.baton.core.async.Futures;
import dev.baton.core.store.ObjectName;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The prefetched permits of all of a client's handles that have yet to be spent or given back. */
final class Supplies {
    private final ArrivalOrderedSet<Supply> all = new ArrivalOrderedSet<>();
    private volatile boolean isOpen = true;

    /** Returns whether permits may still be prefetched. */
    boolean isOpen() {
        return isOpen;
    }

    void add(Supply supply) {
        all.add(supply);
        Futures.when(supply.finished(), () -> all.remove(supply));
        if (!isOpen) {
            supply.end();
        }
    }

    /** Gives back what any handle has of a subject's permits. */
    void drop(ObjectName limiter, String subject) {
        all.list().stream().filter(supply -> supply.isOf(limiter, subject)).forEach(Supply::end);
    }

    /** Ends all prefetching. Completes once the calls that give permits back have begun, also for those still on their way. */
    CompletableFuture<?> close() {
        isOpen = false;
        List<Supply> held = all.list();
        held.forEach(Supply::end);
        return CompletableFuture.allOf(held.stream().map(Supply::finished).toArray(CompletableFuture<?>[]::new));
    }
}
