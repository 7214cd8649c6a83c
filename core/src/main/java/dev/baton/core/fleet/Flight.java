package dev.baton.core.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.lock.OwnLease;
import dev.baton.core.store.CacheStore;
import dev.baton.core.wait.Wait;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockTimeoutException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One client's callers for one key. It takes one step at a time for them all, for as long as any is left: it reads the
 * value, or else waits in line for the key's lock and reads again. If there is still none, it gives one caller its
 * {@link Turn} to compute.
 *
 * <p>An answer goes only to the callers that were here before its call was sent. One that came later may know that the key
 * has been forgotten since, so it waits for the next round.
 */
final class Flight {
    private static final long REST_WHEN_SUPERSEDED = MILLISECONDS.toNanos(250);

    /** What a caller gets. */
    sealed interface Outcome permits Value, Turn {}

    @SuppressWarnings("ArrayRecordComponent") // it is never compared or changed
    record Value(byte[] bytes) implements Outcome {}

    static final class Caller {
        final Wait<Outcome> outcome = new Wait<>();
        private final LeaseOptions options;
        private final long waitEnds;

        Caller(LeaseOptions options, long waitEnds) {
            this.options = options;
            this.waitEnds = waitEnds;
        }
    }

    final Caches caches;
    final CacheStore.Key key;

    private final Set<Caller> callers = new LinkedHashSet<>();
    private boolean begun;
    private boolean ended;

    /** It is not done while another caller is computing, here or elsewhere. Only then does a wait run out. */
    private CompletableFuture<?> computation = completedFuture(true);

    private CompletableFuture<?> placeInLine = completedFuture(true);

    Flight(Caches caches, CacheStore.Key key) {
        this.caches = caches;
        this.key = key;
    }

    /** Returns false if this flight has ended. */
    boolean add(Caller caller) {
        boolean isFirst;
        synchronized (this) {
            if (ended) {
                return false;
            }
            callers.add(caller);
            isFirst = !begun;
            begun = true;
        }
        Futures.when(caller.outcome, () -> remove(caller));
        Futures.when(caller.outcome, caches.timing.timers().at(caller.waitEnds, () -> endIfOverdue(caller))::cancel);
        if (isFirst) {
            nextRound();
        }
        return true;
    }

    synchronized List<Caller> callers() {
        return List.copyOf(callers);
    }

    static void give(List<Caller> callers, byte[] value) {
        callers.forEach(caller -> caller.outcome.complete(new Value(value)));
    }

    /** Starts again for the callers that are left, or ends. */
    void nextRound() {
        List<Caller> asking;
        synchronized (this) {
            asking = callers();
            if (asking.isEmpty()) {
                ended = true;
                caches.flights.remove(key, this);
                return;
            }
        }
        step(asking, caches.store.readForWait(key), value -> {
            if (value.isPresent()) {
                give(asking, value.get());
                nextRound();
            } else if (grantsArePaused()) {
                waitInLine(asking.get(0).options);
            } else {
                tryLock(asking, asking.get(0).options);
            }
        });
    }

    /** A try waits out a new server's start-up grace by itself, but would fail for the longer pause after a loss. */
    private boolean grantsArePaused() {
        long grace = caches.primaries.startupGraceLeft(key.lock());
        return caches.primaries.pauseLeft(key.lock()) > grace;
    }

    private void tryLock(List<Caller> asking, LeaseOptions options) {
        step(
                asking,
                caches.locks.acquireOwn(key.lock(), options, /* waits= */ false),
                lease -> lease.ifPresentOrElse(held -> begin(held, options), () -> waitInLine(options)));
    }

    private void waitInLine(LeaseOptions options) {
        CompletableFuture<Optional<OwnLease>> granted = caches.locks.acquireOwn(key.lock(), options, /* waits= */ true);
        synchronized (this) {
            placeInLine = granted;
        }
        awaitComputation(granted);
        Futures.when(granted, lease -> begin(lease.orElseThrow(), options), failure -> {
            if (!granted.isCancelled()) {
                fail(callers(), failure);
            }
            nextRound();
        });
        leaveLineIfEmpty();
    }

    private void begin(OwnLease lease, LeaseOptions options) {
        List<Caller> asking = callers();
        Duration term = options.term();
        Futures.when(
                caches.store.begin(key, lease.token(), Turn.claimLifetime(term)),
                beginning -> {
                    if (beginning instanceof CacheStore.Begun claim) {
                        giveTurn(new Turn(this, lease, claim.attempt(), term));
                    } else if (beginning instanceof CacheStore.Found found) {
                        Futures.when(lease.release(), this::nextRound);
                        give(asking, found.value());
                    } else {
                        giveWay(lease);
                    }
                },
                failure -> {
                    fail(asking, failure);
                    Futures.when(lease.release(), this::nextRound);
                });
    }

    /** A later holder of the lock has the claim, so this one rests and then starts again. */
    private void giveWay(OwnLease lease) {
        CompletableFuture<Boolean> rested = new CompletableFuture<>();
        awaitComputation(rested);
        Futures.when(rested, this::nextRound);
        Futures.when(
                lease.release(), () -> caches.timing.timers().after(REST_WHEN_SUPERSEDED, () -> rested.complete(true)));
    }

    /** Offers the turn to each caller in order, since one may have given up just now. */
    private void giveTurn(Turn turn) {
        if (callers().stream().anyMatch(caller -> caller.outcome.complete(turn))) {
            // Its caller may have finished by now, and even have called again.
            awaitComputation(turn.over);
        } else {
            Futures.when(turn.giveUp(), () -> {});
        }
        // Only now, so that a turn which has ended already cannot start the next round beside this one.
        turn.start();
    }

    private void awaitComputation(CompletableFuture<?> end) {
        synchronized (this) {
            computation = end;
        }
        callers().forEach(this::endIfOverdue);
    }

    /** A wait looks once more when its time is up, since the value may be there while the line is still moving. */
    private void endIfOverdue(Caller caller) {
        synchronized (this) {
            if (computation.isDone() || caches.timing.now() < caller.waitEnds || !callers.remove(caller)) {
                return;
            }
        }
        Futures.when(
                caches.store.readForWait(key),
                value -> value.ifPresentOrElse(
                        bytes -> give(List.of(caller), bytes), () -> caller.outcome.completeExceptionally(timedOut())),
                caller.outcome::completeExceptionally);
    }

    private LockTimeoutException timedOut() {
        String why = grantsArePaused()
                ? "the server may have forgotten leases, so nobody may compute it yet"
                : "another caller had the turn to compute it";
        return new LockTimeoutException("The wait for the " + key + " ran out: " + why);
    }

    private void remove(Caller caller) {
        synchronized (this) {
            callers.remove(caller);
        }
        leaveLineIfEmpty();
    }

    private void leaveLineIfEmpty() {
        CompletableFuture<?> place;
        synchronized (this) {
            if (!callers.isEmpty()) {
                return;
            }
            place = placeInLine;
        }
        place.cancel(false);
    }

    private <T> void step(List<Caller> asking, CompletableFuture<T> call, Consumer<T> then) {
        Futures.when(call, then, failure -> {
            fail(asking, failure);
            nextRound();
        });
    }

    private static void fail(List<Caller> callers, Throwable failure) {
        callers.forEach(caller -> caller.outcome.completeExceptionally(failure));
    }
}
