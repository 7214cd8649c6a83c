package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Programs that ask and wait for permits of a short period, in some runs with local denials or prefetched permits. No span
 * of time gets too many, and permits come back.
 */
final class RateLimitWorkload implements Workload {
    private static final int AMOUNT = 3;
    private static final long PERIOD = 2 * SECOND;

    private final Simulation run;
    private final Limit limit;

    /** For how long clients repeat a denial, and for how long they spend prefetched permits. Zero if they do not. */
    private final long localDenials;

    private final long prefetch;
    private final Map<ClientProcess, RateLimiter> handles = new HashMap<>();
    private final List<Call<Decision>> allowed = new ArrayList<>();

    RateLimitWorkload(Simulation run) {
        this.run = run;
        Duration period = Duration.ofNanos(PERIOD);
        limit = run.chance.oneOf(List.of(
                Limit.fixedWindow(AMOUNT, period),
                Limit.slidingWindow(AMOUNT, period),
                Limit.tokenBucket(AMOUNT, period)));
        localDenials = run.chance.percent(30) ? 500 * MILLISECOND : 0;
        prefetch = run.chance.percent(30) ? 300 * MILLISECOND : 0;
    }

    @Override
    public void start() {
        run.trace.add(() -> "the rate is " + limit + ", local denials " + localDenials + ", prefetch " + prefetch);
        run.startPrograms(run.chance.between(2, 4), SECOND, (client, next) -> {
            long wait = run.chance.percent(50) ? 0 : run.chance.upTo(Bounds.RECOVERY);
            RateLimiter.Async limiter = limiter(client);
            CompletableFuture<Decision> decision =
                    wait == 0 ? limiter.tryAcquire("ann") : limiter.tryAcquireWithin("ann", 1, Duration.ofNanos(wait));
            run.calls.makeWaiting(client, "rate.tryAcquire", wait, decision, call -> {
                if (call.isAnswered() && call.answer.allowed()) {
                    allowed.add(call);
                    allowed.forEach(first -> requireWithinLimit(first.start));
                }
                next.run();
            });
        });
    }

    @Override
    public void finish() {
        run.runUntil(run.programsEnd + Bounds.RECOVERY + Bounds.SLACK);
        long wait = PERIOD + Bounds.SLACK;
        Decision decision = run.calls.await(
                "rate.tryAcquireWithin",
                wait,
                limiter(run.survivor()).tryAcquireWithin("ann", AMOUNT, Duration.ofNanos(wait)));
        run.check(decision.allowed(), () -> "The permits have not come back within a period");
    }

    private RateLimiter.Async limiter(ClientProcess client) {
        return handles.computeIfAbsent(client, this::open).async();
    }

    private RateLimiter open(ClientProcess client) {
        RateLimiter limiter = client.baton.limiter("rate", limit);
        limiter = localDenials == 0 ? limiter : limiter.withLocalDenials(Duration.ofNanos(localDenials));
        return prefetch == 0 ? limiter : limiter.withPrefetch(2, Duration.ofNanos(prefetch));
    }

    /** Counts the calls that began since then, which may have been charged a little earlier. A restart may forget what was used. */
    private void requireWithinLimit(long since) {
        long span = run.now() - since + prefetch + MILLISECOND;
        long most = switch (limit.algorithm()) {
            case SLIDING_WINDOW -> AMOUNT * (span / PERIOD + 1);
            case TOKEN_BUCKET -> AMOUNT + AMOUNT * span / PERIOD;
            default -> AMOUNT * (span / PERIOD + 2);
        };
        long granted = allowed.stream().filter(call -> call.start >= since).count();
        run.trace.require(
                granted <= most || run.faults.mayHaveLost(since - prefetch, run.now()),
                () -> granted + " permits of " + limit + " were granted since " + Trace.seconds(since));
    }
}
