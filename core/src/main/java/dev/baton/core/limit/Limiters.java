package dev.baton.core.limit;

import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.StoredReservation;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Waits;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One client's limiters, and what all their handles share. */
public final class Limiters {
    final Stores stores;
    final Timing timing;
    final Callbacks callbacks;
    final Waits waits;
    final Events events;
    final Lifecycle lifecycle;
    final WaitingLines lines;
    final Supplies supplies = new Supplies();
    private final DefinitionPublisher definitions;

    public Limiters(
            Stores stores,
            Timing timing,
            Callbacks callbacks,
            Waits waits,
            Events events,
            Ids ids,
            Lifecycle lifecycle) {
        this.stores = stores;
        this.timing = timing;
        this.callbacks = callbacks;
        this.waits = waits;
        this.events = events;
        this.lifecycle = lifecycle;
        lines = new WaitingLines(timing, waits, ids);
        definitions = new DefinitionPublisher(timing, stores.primaries());
    }

    public RateLimiter limiter(String name, List<Limit> limits) {
        return new LimiterHandle(this, usage(LimitSet.of(ObjectKind.LIMITER.named(name), limits)));
    }

    public Reservation importReservation(String text) {
        StoredReservation stored = stores.parseReservation(requireNonNull(text, "text"));
        return new ReservationHandle(this, usage(stored.limits()), stored, () -> {});
    }

    /** Gives back all prefetched permits, because the client is closing. Completes once those calls have begun. */
    public CompletableFuture<?> close() {
        definitions.hurry();
        return supplies.close();
    }

    /** Returns whether a subject has waiters, or the server has yet to be told of their leaving or of a definition. */
    public boolean hasCallsToMake() {
        return !lines.isEmpty() || definitions.isPublishing();
    }

    private UsageMoves usage(LimitSet limits) {
        LimiterStore store = stores.limiter(limits);
        return new UsageMoves(store, definitions.definitionOf(store), timing, waits);
    }
}
