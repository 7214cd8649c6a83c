package dev.baton.core.fleet;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.lock.OwnLease;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One caller's turn to compute a key. It has the key's lock, which keeps others waiting, and a claim on the key, without
 * which it cannot store. If it loses the lock, its flight goes on without it, and it may still store unless another has
 * begun.
 */
final class Turn implements Flight.Outcome {
    private static final Logger LOG = LoggerFactory.getLogger(Turn.class);

    private final Flight flight;
    private final OwnLease lease;
    private final String attempt;
    private final Duration term;
    private final CompletableFuture<Boolean> computed = new CompletableFuture<>();

    /** Completes once the lock has been lost, or the first try to release it has ended. */
    final CompletableFuture<Boolean> over = new CompletableFuture<>();

    private volatile boolean claimIsGone;
    private volatile Runnable cancelExtension = () -> {};

    Turn(Flight flight, OwnLease lease, String attempt, Duration term) {
        this.flight = flight;
        this.lease = lease;
        this.attempt = attempt;
        this.term = term;
    }

    /** A claim is extended twice in a term, so it outlasts any outage that the lock survives. */
    static Duration claimLifetime(Duration term) {
        return term.multipliedBy(2);
    }

    /** Keeps the claim while the caller computes, and has the flight go on when the turn is over. */
    void start() {
        extendLater();
        Futures.when(computed, () -> cancelExtension.run());
        lease.onEnd(() -> {
            if (!computed.isDone()) {
                over.complete(false);
            }
        });
        Futures.when(over, flight::nextRound);
    }

    /** Stores the value if the claim stands, and gives it to those who wait here. The future never fails. */
    CompletableFuture<?> store(byte[] value, Duration retention) {
        computed.complete(true);
        List<Flight.Caller> waiting = flight.callers();
        return flight.caches
                .store
                .store(flight.key, attempt, value, retention)
                .handle((stored, failure) -> {
                    if (failure != null) {
                        LOG.warn("The value of the {} may not have been stored", flight.key, Futures.unwrap(failure));
                    } else if (stored) {
                        Flight.give(waiting, value);
                    }
                    return true;
                })
                .thenCompose(ended -> giveUp());
    }

    /** Lets the next caller have the lock. The future never fails. */
    CompletableFuture<Boolean> giveUp() {
        computed.complete(false);
        // It is over before the caller returns, so that its next call does not find this turn in the way.
        return lease.release().handle((released, failure) -> over.complete(true));
    }

    private void extendLater() {
        Timers.Timer timer = flight.caches.timing.timers().after(term.toNanos() / 2, () -> {
            if (!computed.isDone() && !claimIsGone) {
                Futures.when(
                        flight.caches.store.extend(flight.key, attempt, claimLifetime(term)),
                        stands -> claimIsGone = !stands,
                        failure -> {});
                extendLater();
            }
        });
        cancelExtension = timer::cancel;
    }
}
