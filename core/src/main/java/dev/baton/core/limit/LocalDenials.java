package dev.baton.core.limit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LimitSet;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The server's latest denial of each subject, for one handle to repeat. It is bounded, and forgets the least used. */
final class LocalDenials {
    private static final long MOST_BYTES = 8 << 20;

    /** About what an entry takes besides its subject, and what each limit adds to that. */
    private static final int ENTRY_BYTES = 250;

    private static final int LIMIT_BYTES = 60;

    /**
     * @param retryAt when the request may pass
     * @param repeatUntil when the server must be asked again
     */
    private record Denial(Cost cost, Decision decision, long retryAt, long repeatUntil) {}

    private final LimitSet limits;
    private final Timing timing;
    private final long atMost;
    private final Cache<String, Denial> bySubject;

    LocalDenials(LimitSet limits, Timing timing, Duration atMost) {
        this.limits = limits;
        this.timing = timing;
        this.atMost = atMost.toNanos();
        int overhead = ENTRY_BYTES + LIMIT_BYTES * limits.limits().size();
        bySubject = CacheBuilder.newBuilder()
                .maximumWeight(MOST_BYTES)
                .<String, Denial>weigher((subject, denial) -> overhead + Character.BYTES * subject.length())
                .build();
    }

    /** Returns a denial that still holds for this request, with its wait counted down. */
    @Nullable
    Decision find(String subject, Cost cost) {
        Denial denial = bySubject.getIfPresent(subject);
        if (denial == null || !Costs.isAtLeast(limits, cost, denial.cost)) {
            return null;
        }
        long now = timing.now();
        if (now >= denial.repeatUntil) {
            bySubject.asMap().remove(subject, denial);
            return null;
        }
        Decision first = denial.decision;
        if (first.canNeverPass()) {
            return first;
        }
        Duration left = Duration.ofNanos(
                Math.max(denial.retryAt - now, Duration.ofMillis(1).toNanos()));
        return first.isBlocked()
                ? Decision.blocked(first.limits(), left)
                : Decision.deny(first.limits(), first.deniedBy().orElse(null), left);
    }

    /**
     * Remembers an answer if it is the server's denial. That is repeated for a time that counts from when it was asked for,
     * so that a slow reply does not make it last longer.
     */
    void note(String subject, Cost cost, Decision decision, long askedAt) {
        if (!decision.allowed() && decision.isBacked()) {
            long wait = decision.retryAfter().toNanos();
            bySubject.put(subject, new Denial(cost, decision, timing.now() + wait, askedAt + Math.min(wait, atMost)));
        }
    }

    void forget(String subject) {
        bySubject.invalidate(subject);
    }
}
