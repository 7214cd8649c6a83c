package dev.baton.core.store;

import dev.baton.internal.Checks;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.List;

/**
 * The limits that one call on a limiter charges or reads, and where it looks for a subject's usage.
 *
 * @param carried the limits whose usage follows a subject to the other place. For each, the places take turns
 */
public record LimitSet(ObjectName limiter, List<Limit> limits, UsagePlace place, List<Limit> carried) {
    public static final int MOST_LIMITS = 16;

    /** What is forgotten sooner than this is not worth the calls that would move it. */
    private static final Duration WORTH_CARRYING = Duration.ofMinutes(1);

    /** Returns all of a limiter's limits, in the place that they need. */
    public static LimitSet of(ObjectName limiter, List<Limit> limits) {
        Checks.count("the number of limits", limits.size(), MOST_LIMITS);
        boolean hasShared = limits.stream().anyMatch(Limit::isShared);
        return of(limiter, List.copyOf(limits), hasShared ? UsagePlace.LIMITER_SLOT : UsagePlace.SUBJECT_SLOT);
    }

    private static LimitSet of(ObjectName limiter, List<Limit> limits, UsagePlace place) {
        List<Limit> carried = limits.stream()
                .filter(limit -> !limit.isShared() && memoryMillis(limit) >= WORTH_CARRYING.toMillis())
                .toList();
        return new LimitSet(limiter, limits, place, carried);
    }

    /** Returns how long the server may remember a charge. A calendar window can outlast its nominal period. */
    public static long memoryMillis(Limit limit) {
        long period = limit.period().plusDays(limit.zone().isPresent() ? 2 : 0).toMillis();
        return (long) Math.ceil(period * Math.max(1, (double) limit.capacity() / Math.max(1, limit.amount())));
    }

    /** Returns some of a subject's own limits, in either place. */
    public LimitSet only(List<Limit> some, UsagePlace where) {
        return of(limiter, some, where);
    }

    /** Returns the same limits, answering from this place whoever's turn it is. */
    public LimitSet ignoringTurns() {
        return new LimitSet(limiter, limits, place, List.of());
    }
}
