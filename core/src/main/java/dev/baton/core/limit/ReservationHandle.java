package dev.baton.core.limit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.store.StoredReservation;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Reservation;
import java.util.concurrent.CompletableFuture;

/** A reservation's handle. Only the server knows whether it has been settled. */
final class ReservationHandle implements Reservation {
    private final Limiters limiters;
    private final UsageMoves usage;
    private final StoredReservation stored;
    private final Runnable onPermitsBack;

    /** {@code onPermitsBack} is run when a settlement through this handle may have given permits back. */
    ReservationHandle(Limiters limiters, UsageMoves usage, StoredReservation stored, Runnable onPermitsBack) {
        this.limiters = limiters;
        this.usage = usage;
        this.stored = stored;
        this.onPermitsBack = onPermitsBack;
    }

    @Override
    public Decision decision() {
        return stored.decision();
    }

    @Override
    public boolean settle(long actual) {
        return settle(Cost.of(actual));
    }

    @Override
    public boolean settle(Cost actual) {
        return Blocking.join(new Operations(limiters.callbacks.direct()).settle(actual));
    }

    /** For a reservation with a brief lifetime, whose record is not worth a call to remove. */
    CompletableFuture<Boolean> settleUnlessExact(Cost actual) {
        return actual.equals(stored.estimate())
                ? completedFuture(false)
                : new Operations(limiters.callbacks.direct()).settle(actual);
    }

    @Override
    public String export() {
        if (!decision().allowed()) {
            throw new IllegalStateException("There is nothing to export, since " + this + " was " + decision());
        }
        return limiters.stores.formatReservation(stored);
    }

    @Override
    public Async async() {
        return new Operations(limiters.callbacks.onExecutor());
    }

    @Override
    public String toString() {
        return "the reservation of " + stored.estimate() + " on "
                + stored.limits().limiter();
    }

    private final class Operations implements Async {
        private final ReturnKind returns;

        Operations(ReturnKind returns) {
            this.returns = returns;
        }

        @Override
        public CompletableFuture<Boolean> settle(long actual) {
            return settle(Cost.of(actual));
        }

        @Override
        public CompletableFuture<Boolean> settle(Cost actual) {
            Costs.checkSettlement(stored.limits(), stored.estimate(), requireNonNull(actual, "actual"));
            if (stored.record().isEmpty()) {
                return returns.give(completedFuture(false));
            }
            return returns.give(Futures.map(usage.settle(stored.subject(), stored.record(), actual), settled -> {
                if (settled && !Costs.isAtLeast(stored.limits(), actual, stored.estimate())) {
                    onPermitsBack.run();
                    limiters.lines.askAgain(stored.limits(), stored.subject());
                }
                return settled;
            }));
        }
    }
}
