package dev.baton.core.limit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timers;
import dev.baton.core.store.LimitState;
import dev.baton.core.store.LimiterStore.Demand;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.core.store.ObjectName;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.LimitStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prefetched permits: a reservation that is spent in this process, and then settled for what was spent. Requests take
 * their share of it as soon as it has been asked for, and are answered when it has come.
 */
final class Supply {
    private static final Logger LOG = LoggerFactory.getLogger(Supply.class);

    /** In place of the number of permits that are left. */
    private static final long ENDED = -1;

    final String subject;

    /** When it may no longer be spent, on the timers' clock. */
    final long endsAt;

    private final Limiters limiters;
    private final UsageMoves usage;
    private final long size;
    private final AtomicLong left;
    private final CompletableFuture<Ruling> fetched = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

    /** The server's answer, once it has come. */
    private volatile @Nullable Decision decision;

    Supply(Limiters limiters, UsageMoves usage, String subject, long size, long endsAt) {
        this.limiters = limiters;
        this.usage = usage;
        this.subject = subject;
        this.size = size;
        this.endsAt = endsAt;
        left = new AtomicLong(size);
    }

    void fetch(Demand demand) {
        Timers.Timer timer = limiters.timing.timers().at(endsAt, this::end);
        Futures.when(ended, timer::cancel);
        limiters.supplies.add(this);
        Futures.when(
                usage.request(subject, demand),
                ruling -> {
                    decision = ruling.decision();
                    fetched.complete(ruling);
                },
                failure -> {
                    end();
                    fetched.completeExceptionally(failure);
                });
    }

    /** Returns the answer to a request, or null if this supply has too few permits, was denied, or has ended. */
    @Nullable
    CompletableFuture<Decision> spend(long permits) {
        Decision known = decision;
        if (known != null && !known.allowed()) {
            return null;
        }
        for (long before = left.get(); before >= permits; before = left.get()) {
            long after = before - permits;
            if (left.compareAndSet(before, after)) {
                return known == null ? onceFetched(permits, after) : completedFuture(allow(known, after));
            }
        }
        return null;
    }

    private CompletableFuture<Decision> onceFetched(long permits, long leftAfter) {
        Deadline deadline = new TimeBudget(limiters.timing, subject).deadline();
        return fetched.thenCompose(ruling -> ruling.decision().allowed()
                ? completedFuture(allow(ruling.decision(), leftAfter))
                : usage.acquire(subject, permits, deadline));
    }

    /** What remains is what the server had left when the supply was fetched, and what is left of that. */
    private static Decision allow(Decision ofServer, long leftAfter) {
        List<LimitStatus> then = ofServer.limits();
        LimitStatus[] now = new LimitStatus[then.size()];
        for (int i = 0; i < now.length; i++) {
            LimitStatus status = then.get(i);
            now[i] = new LimitState(status.limit(), status.remaining() + leftAfter, status.resetAfter());
        }
        return Decision.allow(List.of(now));
    }

    boolean isOf(ObjectName limiter, String other) {
        return subject.equals(other) && usage.limits().limiter().equals(limiter);
    }

    boolean isDenied() {
        Decision known = decision;
        return known != null && !known.allowed();
    }

    /** Returns what the server had left once it had granted this supply, or zero if it has not. */
    long leftOnServer() {
        Decision known = decision;
        return known != null && known.allowed() ? known.remaining() : 0;
    }

    /** Completes when the spending stops. */
    CompletableFuture<?> ended() {
        return ended;
    }

    /** Completes after that, once the call that gives back the rest has begun, or none is needed. */
    CompletableFuture<?> finished() {
        return finished;
    }

    /** Stops the spending, and gives back the rest. It may be called more than once. */
    void end() {
        long unspent = left.getAndSet(ENDED);
        ended.complete(true);
        if (unspent != ENDED) {
            Futures.when(
                    fetched,
                    ruling -> {
                        giveBack(ruling, unspent);
                        finished.complete(true);
                    },
                    failure -> finished.complete(true));
        }
    }

    private void giveBack(Ruling ruling, long unspent) {
        if (unspent > 0 && ruling.decision().allowed()) {
            Futures.when(
                    usage.settle(subject, ruling.record(), Cost.of(size - unspent)),
                    settled -> limiters.lines.askAgain(usage.limits(), subject),
                    failure -> LOG.debug("Prefetched permits may stay charged: {}", failure.getMessage()));
        }
    }
}
