package dev.baton.core.limit;

import dev.baton.core.async.Timers;
import dev.baton.core.store.LimitSet;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The server's latest denial of each subject, for one handle to repeat.
 *
 * <p>It is bounded by keeping two generations: once the newer is full, the older is forgotten. A cache that evicts by use
 * would write on each read, and in a flood all threads read one entry. That took over half of a denial's time.
 */
final class LocalDenials {
    private static final long BYTES_IN_A_GENERATION = 4 << 20;

    /** About what an entry takes besides its subject, and what each limit adds to that. */
    private static final int ENTRY_BYTES = 250;

    private static final int LIMIT_BYTES = 60;

    /**
     * @param retryAt when the request may pass
     * @param repeatUntil when the server must be asked again
     */
    private record Denial(Cost cost, Decision decision, long retryAt, long repeatUntil) {}

    private final LimitSet limits;
    private final Timers timers;
    private final long atMost;
    private final int entryBytes;

    private volatile Map<String, Denial> newer = new ConcurrentHashMap<>();
    private volatile Map<String, Denial> older = new ConcurrentHashMap<>();
    private long bytesInNewer;

    LocalDenials(LimitSet limits, Timers timers, Duration atMost) {
        this.limits = limits;
        this.timers = timers;
        this.atMost = atMost.toNanos();
        entryBytes = ENTRY_BYTES + LIMIT_BYTES * limits.limits().size();
    }

    /** Returns a denial that still holds for this request, with its wait counted down. */
    @Nullable
    Decision find(String subject, Cost cost) {
        Denial denial = newer.get(subject);
        if (denial == null) {
            denial = older.get(subject);
        }
        if (denial == null || !Costs.isAtLeast(limits, cost, denial.cost)) {
            return null;
        }
        long now = timers.now();
        if (now >= denial.repeatUntil) {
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
            add(subject, new Denial(cost, decision, timers.now() + wait, askedAt + Math.min(wait, atMost)));
        }
    }

    synchronized void forget(String subject) {
        newer.remove(subject);
        older.remove(subject);
    }

    private synchronized void add(String subject, Denial denial) {
        if (newer.put(subject, denial) == null) {
            bytesInNewer += entryBytes + (long) Character.BYTES * subject.length();
        }
        if (bytesInNewer >= BYTES_IN_A_GENERATION) {
            older = newer;
            newer = new ConcurrentHashMap<>();
            bytesInNewer = 0;
        }
    }
}
