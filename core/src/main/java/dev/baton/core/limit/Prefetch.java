package dev.baton.core.limit;

import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.store.LimiterStore.Demand;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * One handle's permits that were taken from the server ahead of their use. A subject spends one {@link Supply} at a time.
 * One that uses its supplies up quickly, far from its limit, also has a spare, which is fetched while it spends the other.
 *
 * <p>If the server denies a supply, the subject is near its limit. Its requests then go to the server one by one for as
 * long as the supply would have lasted, so the last permits go to whoever needs them.
 */
final class Prefetch {
    /** The requests of any more subjects go to the server. */
    private static final int MOST_SUBJECTS = 10_000;

    /** A subject gets a spare only while the server has at least so many more supplies for it. */
    private static final int SUPPLIES_LEFT_FOR_A_SPARE = 10;

    private record Held(Supply current, @Nullable Supply spare) {
        /** Returns null if nothing else is held. */
        @Nullable
        Held without(Supply ended) {
            if (ended == current) {
                return spare == null ? null : new Held(spare, null);
            }
            return ended == spare ? new Held(current, null) : this;
        }
    }

    private final Limiters limiters;
    private final UsageMoves usage;
    private final long size;
    private final long atMost;
    private final Demand demand;
    private final ConcurrentMap<String, Held> bySubject = new ConcurrentHashMap<>();

    Prefetch(Limiters limiters, UsageMoves usage, long size, Duration atMost) {
        this.limiters = limiters;
        this.usage = usage;
        this.size = size;
        this.atMost = atMost.toNanos();
        // A supply that is spent whole is never settled, so its record lasts no longer than settling can take.
        demand = new Demand(
                Cost.of(size), atMost.plus(limiters.timing.callTimeout().multipliedBy(2)));
    }

    CompletableFuture<Decision> acquire(String subject, long permits) {
        while (limiters.supplies.isOpen()) {
            Held held = bySubject.get(subject);
            long now = limiters.timing.now();
            if (held != null && now < held.current.endsAt) {
                CompletableFuture<Decision> answer = held.current.spend(permits);
                if (answer != null) {
                    return answer;
                }
                if (held.current.isDenied() && held.spare == null) {
                    break;
                }
            }
            // After a request for over half of a supply, the rest would be too little for another like it.
            if (permits > size / 2 || (held == null && bySubject.size() >= MOST_SUBJECTS)) {
                break;
            }
            CompletableFuture<Decision> answer = spendFromNext(subject, permits, held, now);
            if (answer != null) {
                return answer;
            }
        }
        return usage.acquire(subject, permits, Deadline.NONE);
    }

    boolean hasSpare(String subject) {
        Held held = bySubject.get(subject);
        return held != null && held.spare != null;
    }

    /** Moves a subject on to its next supply. Returns null if the request must look again. */
    private @Nullable CompletableFuture<Decision> spendFromNext(
            String subject, long permits, @Nullable Held held, long now) {
        Supply spare = held == null ? null : held.spare;
        Supply next = spare == null ? newSupply(subject, now) : spare;
        Supply nextSpare = held != null && deservesSpare(held.current, now) ? newSupply(subject, now) : null;
        // Taken before other threads see a new supply, so that this request does not fetch one after another.
        CompletableFuture<Decision> answer = spare == null ? next.spend(permits) : null;

        Held after = new Held(next, nextSpare);
        if (held == null ? bySubject.putIfAbsent(subject, after) != null : !bySubject.replace(subject, held, after)) {
            return null;
        }
        if (held != null) {
            held.current.end();
        }
        if (spare == null) {
            fetch(next);
        }
        if (nextSpare != null) {
            fetch(nextSpare);
        }
        return answer;
    }

    /** Returns whether, at the pace at which this supply was used up, two more would be spent before their time is over. */
    private boolean deservesSpare(Supply usedUp, long now) {
        return usedUp.endsAt - now > atMost / 2 && usedUp.leftOnServer() / SUPPLIES_LEFT_FOR_A_SPARE >= size;
    }

    private Supply newSupply(String subject, long now) {
        return new Supply(limiters, usage, subject, size, now + atMost);
    }

    private void fetch(Supply supply) {
        Futures.when(
                supply.ended(),
                () -> bySubject.computeIfPresent(supply.subject, (subject, held) -> held.without(supply)));
        supply.fetch(demand);
    }
}
