package dev.baton.core.counter;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.store.ObjectName;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Lets overdue reservations or holds lapse in the background, after a call has run out of time on them. A client sweeps
 * an inventory or a ledger one call at a time, until none is overdue or a call fails.
 */
final class LapseSweeps {
    private final Timers timers;
    private final Set<ObjectName> underWay = ConcurrentHashMap.newKeySet();

    LapseSweeps(Timers timers) {
        this.timers = timers;
    }

    /** Starts on an object, unless a sweep of it is under way. {@code lapseSome} answers whether more are overdue. */
    void start(ObjectName object, Supplier<CompletableFuture<Boolean>> lapseSome) {
        if (underWay.add(object)) {
            goOn(object, lapseSome);
        }
    }

    private void goOn(ObjectName object, Supplier<CompletableFuture<Boolean>> lapseSome) {
        // A backend may answer at once, and must not keep the caller's thread for the whole sweep.
        timers.execute(() -> Futures.when(
                lapseSome.get(),
                more -> {
                    if (more) {
                        goOn(object, lapseSome);
                    } else {
                        underWay.remove(object);
                    }
                },
                failure -> underWay.remove(object)));
    }
}
