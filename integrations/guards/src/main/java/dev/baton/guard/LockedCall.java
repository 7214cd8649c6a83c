package dev.baton.guard;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One call under a lock. Calls that share a lease may overlap in time, so those at one depth take turns. */
final class LockedCall implements Guard.Pass {
    final SharedLease shared;
    final Turns.Turn turn;
    final Duration term;
    final boolean isNested;

    private final Turns nestedCalls = new Turns();
    private volatile boolean ended;

    LockedCall(SharedLease shared, Duration term) {
        this(shared, shared.outermostCalls.next(), term, /* isNested= */ false);
    }

    private LockedCall(SharedLease shared, Turns.Turn turn, Duration term, boolean isNested) {
        this.shared = shared;
        this.turn = turn;
        this.term = term;
        this.isNested = isNested;
    }

    /** Starts a call inside this one, unless this one is over. */
    Optional<LockedCall> nest(Duration innerTerm) {
        return !ended && shared.retainIfNeeded()
                ? Optional.of(new LockedCall(shared, nestedCalls.next(), innerTerm, /* isNested= */ true))
                : Optional.empty();
    }

    @Override
    public CompletableFuture<?> exit(Outcome outcome, CallStyle style) {
        ended = true;
        // Nested calls that were not waited for may still be running.
        nestedCalls.afterAll(turn::end);
        return shared.letGo(outcome.succeeded, style);
    }
}
