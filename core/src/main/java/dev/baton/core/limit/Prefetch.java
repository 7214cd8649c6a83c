package dev.baton.core.limit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LimitState;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.LimitStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One handle's permits that were taken from the server ahead of their use. A subject has one {@link Supply} at a time,
 * which is a reservation that the handle spends, and then settles for what was spent.
 *
 * <p>Requests take their share of a supply as soon as it has been asked for, and are answered when it has come. If the
 * server denies it, the subject is near its limit. Its requests then go to the server one by one for as long as the supply
 * would have lasted, so the last permits go to whoever needs them.
 */
final class Prefetch {
    private static final Logger LOG = LoggerFactory.getLogger(Prefetch.class);

    /** The requests of any more subjects go to the server. */
    private static final int MOST_SUBJECTS = 10_000;

    private static final long NONE_LEFT = -1;

    private final Limiters limiters;
    private final UsageMoves usage;
    private final Timing timing;
    private final long size;
    private final Duration atMost;
    private final LimiterStore.Demand demand;
    private final ConcurrentMap<String, Supply> bySubject = new ConcurrentHashMap<>();

    Prefetch(Limiters limiters, UsageMoves usage, long size, Duration atMost) {
        this.limiters = limiters;
        this.usage = usage;
        this.size = size;
        this.atMost = atMost;
        timing = limiters.timing;
        // A supply that is spent whole is never settled, so its record lasts no longer than settling can take.
        demand = new LimiterStore.Demand(
                Cost.of(size), atMost.plus(timing.callTimeout().multipliedBy(2)));
    }

    CompletableFuture<Decision> acquire(String subject, long permits) {
        while (!limiters.lifecycle.isClosing()) {
            Supply supply = bySubject.get(subject);
            if (supply != null && timing.now() < supply.endsAt) {
                if (supply.isDenied) {
                    break;
                }
                long left = supply.take(permits);
                if (left != NONE_LEFT) {
                    return supply.answer(permits, left);
                }
            }
            // After a request for over half of a supply, the rest would be too little for another like it.
            if (permits > size / 2 || (supply == null && bySubject.size() >= MOST_SUBJECTS)) {
                break;
            }
            if (supply != null) {
                supply.end();
            }
            Supply next = new Supply(subject, size - permits);
            if (bySubject.putIfAbsent(subject, next) == null) {
                next.fetch();
                return next.answer(permits, size - permits);
            }
        }
        return usage.acquire(subject, permits, Deadline.NONE);
    }

    /** Gives back what a subject has here. */
    void drop(String subject) {
        Supply supply = bySubject.get(subject);
        if (supply != null) {
            supply.end();
        }
    }

    /** The permits of one reservation. */
    final class Supply {
        private final String subject;
        private final long endsAt = timing.now() + atMost.toNanos();
        private final AtomicLong left;
        private final CompletableFuture<Ruling> fetched = new CompletableFuture<>();
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private volatile boolean isDenied;

        private Supply(String subject, long left) {
            this.subject = subject;
            this.left = new AtomicLong(left);
        }

        private void fetch() {
            limiters.supplies.add(this);
            Timers.Timer timer = timing.timers().at(endsAt, this::end);
            Futures.when(ended, () -> {
                timer.cancel();
                limiters.supplies.remove(this);
            });
            Futures.when(
                    usage.request(subject, demand),
                    ruling -> {
                        isDenied = !ruling.decision().allowed();
                        fetched.complete(ruling);
                    },
                    failure -> {
                        end();
                        fetched.completeExceptionally(failure);
                    });
        }

        /** Returns how many are left after these, or {@link #NONE_LEFT} if there were too few, or the supply has ended. */
        private long take(long permits) {
            for (long before = left.get(); before >= permits; before = left.get()) {
                if (left.compareAndSet(before, before - permits)) {
                    return before - permits;
                }
            }
            return NONE_LEFT;
        }

        private CompletableFuture<Decision> answer(long permits, long leftAfter) {
            if (fetched.isDone() && !fetched.isCompletedExceptionally() && !isDenied) {
                return completedFuture(allow(fetched.join(), leftAfter));
            }
            Deadline deadline = new TimeBudget(timing, subject).deadline();
            return fetched.thenCompose(ruling -> ruling.decision().allowed()
                    ? completedFuture(allow(ruling, leftAfter))
                    : usage.acquire(subject, permits, deadline));
        }

        /** What remains is what the server had left when the supply was fetched, and what is left of that. */
        private static Decision allow(Ruling ruling, long leftAfter) {
            List<LimitStatus> then = ruling.decision().limits();
            LimitStatus[] now = new LimitStatus[then.size()];
            for (int i = 0; i < now.length; i++) {
                LimitStatus status = then.get(i);
                now[i] = new LimitState(status.limit(), status.remaining() + leftAfter, status.resetAfter());
            }
            return Decision.allow(List.of(now));
        }

        /** Stops the spending, and gives back the rest. It may be called more than once. */
        void end() {
            long unspent = left.getAndSet(NONE_LEFT);
            bySubject.remove(subject, this);
            ended.complete(true);
            if (unspent > 0) {
                Futures.when(fetched, ruling -> giveBack(ruling, unspent), failure -> {});
            }
        }

        private void giveBack(Ruling ruling, long unspent) {
            if (ruling.decision().allowed()) {
                Futures.when(
                        usage.settle(subject, ruling.record(), Cost.of(size - unspent)),
                        settled -> limiters.lines.askAgain(usage.limits(), subject),
                        failure -> LOG.debug("Prefetched permits may stay charged: {}", failure.getMessage()));
            }
        }
    }
}
