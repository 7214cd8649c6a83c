package dev.baton.core.limit;

import dev.baton.core.store.LimitSet;
import dev.baton.internal.Checks;
import dev.baton.limit.Cost;
import dev.baton.limit.Limit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What can be said about a cost and a limiter's limits without the server. */
final class Costs {
    private Costs() {}

    /** Refuses a cost that cannot be asked for. */
    static void checkRequest(LimitSet limits, Cost cost) {
        checkUnits(limits, cost);
        for (Limit limit : limits.limits()) {
            if (cost.amountFor(limit) > 0) {
                return;
            }
        }
        throw new IllegalArgumentException(
                "permits must be positive for some limit of " + limits.limiter() + ", but the request is for " + cost);
    }

    /** Refuses a cost that cannot settle a reservation. */
    static void checkSettlement(LimitSet limits, Cost estimate, Cost actual) {
        checkUnits(limits, actual);
        if (!actual.equals(Cost.of(0))
                && !actual.units().keySet().containsAll(estimate.units().keySet())) {
            throw new IllegalArgumentException("A reservation of " + estimate + " cannot be settled with " + actual
                    + ". Give a Cost with an amount for each of its units");
        }
        for (Limit limit : limits.limits()) {
            if (actual.amountFor(limit) > Checks.MOST_PERMITS) {
                throw new IllegalArgumentException(
                        "The actual permits must be at most " + Checks.MOST_PERMITS + ", but are " + actual);
            }
        }
    }

    /** Returns the first limit that can never allow a cost, if there is one. */
    static @Nullable Limit neverAllowing(LimitSet limits, Cost cost) {
        for (Limit limit : limits.limits()) {
            if (limit.capacity() == 0 || cost.amountFor(limit) > limit.capacity()) {
                return limit;
            }
        }
        return null;
    }

    /** Returns whether a cost takes at least as much as another from every limit. */
    static boolean isAtLeast(LimitSet limits, Cost cost, Cost other) {
        for (Limit limit : limits.limits()) {
            if (cost.amountFor(limit) < other.amountFor(limit)) {
                return false;
            }
        }
        return true;
    }

    private static void checkUnits(LimitSet limits, Cost cost) {
        for (String unit : cost.units().keySet()) {
            if (limits.limits().stream().noneMatch(limit -> limit.unit().equals(Optional.of(unit)))) {
                throw new IllegalArgumentException("No limit of " + limits.limiter() + " is counting " + unit
                        + ". Its limits are " + limits.limits());
            }
        }
    }
}
