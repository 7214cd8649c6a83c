package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.simulation.Operation.Effect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Programs that draw on a limiter whose period outlasts the run, so that every charge and settlement can be counted. */
final class QuotaWorkload implements Workload {
    private static final Duration PERIOD = Duration.ofDays(100);
    private static final String SUBJECT = "ann";
    private static final long TOKENS = 1000;

    /** {@code unsettled} has the permits of each reservation, by its number. A permit goes with two tokens. */
    private record Usage(long permits, long tokens, boolean isBlocked, Map<Integer, Long> unsettled) {
        Usage plus(long morePermits, long moreTokens) {
            return new Usage(permits + morePermits, tokens + moreTokens, isBlocked, unsettled);
        }

        Usage with(Map<Integer, Long> others) {
            return new Usage(permits, tokens, isBlocked, ImmutableMap.copyOf(others));
        }
    }

    private record Exported(int number, String text) {}

    private final Simulation run;
    private final long amount;
    private final List<Limit> limits;
    private final History<Usage> history;
    private final List<Exported> exported = new ArrayList<>();
    private int reservations;

    QuotaWorkload(Simulation run) {
        this.run = run;
        amount = run.chance.between(10, 80);
        Limit own = run.chance.oneOf(List.of(
                Limit.fixedWindow(amount, PERIOD),
                Limit.slidingWindow(amount, PERIOD),
                Limit.tokenBucket(amount, PERIOD)));
        List<Limit> both = List.of(own, Limit.fixedWindow(TOKENS, PERIOD).counting("tokens"));
        limits = run.chance.percent(25) ? both.stream().map(Limit::shared).toList() : both;
        history = new History<>(run, new Usage(0, 0, false, Map.of()));
    }

    @Override
    public void start() {
        run.trace.add(() -> "the quota is " + limits);
        run.startPrograms(run.chance.between(2, 5), 2 * SECOND, (client, next) -> history.make(client, any(), next));
    }

    @Override
    public void finish() {
        history.finish(List.of(acquire(1)));
        run.runUntil(
                () -> run.network.server.hasKeyEndingIn("{quota:}:#definitions"),
                run.now() + run.longestCallTimeout() + Bounds.RECOVERY + Bounds.SLACK,
                () -> "The quota is in use, and its limits are not published");
    }

    private Operation<Usage> any() {
        long permits = run.chance.between(1, 5);
        if (run.chance.percent(1)) {
            return block();
        } else if (!exported.isEmpty() && run.chance.percent(35)) {
            int back = run.chance.between(1, 3);
            return settle(exported.get(Math.max(0, exported.size() - back)), permits - 1);
        }
        return run.chance.percent(50) ? acquire(permits) : reserve(permits);
    }

    private RateLimiter.Async limiter(Baton baton) {
        return baton.limiter("quota", limits).async();
    }

    private Operation<Usage> acquire(long permits) {
        return new Operation<>(
                "quota.tryAcquire " + permits,
                baton -> limiter(baton).tryAcquire(SUBJECT, permits).thenApply(QuotaWorkload::describe),
                usage -> take(usage, permits, usage.plus(permits, permits)));
    }

    private Operation<Usage> reserve(long permits) {
        int number = ++reservations;
        return new Operation<>(
                "quota.reserve " + permits + " as " + number,
                baton -> limiter(baton).reserve(SUBJECT, cost(permits)).thenApply(reservation -> {
                    if (reservation.decision().allowed()) {
                        exported.add(new Exported(number, reservation.export()));
                    }
                    return describe(reservation.decision());
                }),
                usage -> take(
                        usage,
                        permits,
                        usage.plus(permits, 2 * permits).with(Operation.with(usage.unsettled, number, permits))));
    }

    private Operation<Usage> settle(Exported one, long actual) {
        return new Operation<>(
                "quota.settle " + one.number + " with " + actual,
                baton -> baton.importReservation(one.text).async().settle(cost(actual)),
                usage -> {
                    Long reserved = usage.unsettled.get(one.number);
                    return reserved == null
                            ? new Effect<>(usage, false)
                            : new Effect<>(
                                    usage.plus(actual - reserved, 2 * (actual - reserved))
                                            .with(Maps.filterKeys(usage.unsettled, number -> number != one.number)),
                                    true);
                });
    }

    private Operation<Usage> block() {
        return new Operation<>(
                "quota.blockFor",
                baton -> limiter(baton).blockFor(SUBJECT, PERIOD).thenApply(done -> "done"),
                usage -> new Effect<>(new Usage(usage.permits, usage.tokens, true, usage.unsettled), "done"));
    }

    private Effect<Usage> take(Usage before, long permits, Usage charged) {
        boolean allowed = !before.isBlocked && before.permits + permits <= amount;
        Usage after = allowed ? charged : before;
        return new Effect<>(
                after, describe(allowed, after.isBlocked, Math.max(0, amount - after.permits), TOKENS - after.tokens));
    }

    private static Cost cost(long permits) {
        return Cost.of(permits).and("tokens", 2 * permits);
    }

    private static String describe(Decision decision) {
        return describe(
                decision.allowed(),
                decision.isBlocked(),
                decision.limits().get(0).remaining(),
                decision.limits().get(1).remaining());
    }

    private static String describe(boolean allowed, boolean isBlocked, long permits, long tokens) {
        return (isBlocked ? "blocked" : allowed) + " " + permits + " " + tokens;
    }
}
