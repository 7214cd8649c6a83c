package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;

import dev.baton.Baton;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.tck.history.Call;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Trial;
import dev.baton.tck.server.Eventually;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Requests under limits that come and go. The calls that lie wholly in any span of time get no more than that span
 * allows.
 */
record LimitTrial(String name, History<LimitTrial.Step> history) implements Trial<LimitTrial.Step> {
    private static final Duration PERIOD = ofMillis(40);
    // A slow machine may never reach the brief limits. It reaches the last at any pace.
    private static final List<Limit> LIMITS = List.of(
            fixedWindow(4, PERIOD),
            slidingWindow(4, PERIOD),
            tokenBucket(4, PERIOD),
            tokenBucket(4, Duration.ofDays(1)));

    record Step(Limit limit, int permits, int pauseMillis) {
        @Override
        public String toString() {
            return "tryAcquire(" + permits + ") of a " + limit;
        }
    }

    static Arbitrary<Step> steps() {
        return Combinators.combine(Arbitraries.of(LIMITS), Arbitraries.of(1, 2, 4), Arbitraries.of(0, 0, 5, 20))
                .as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        Eventually.sleep(ofMillis(step.pauseMillis));
        history.record(thread, step, () -> client.limiter(name, step.limit).tryAcquire("subject", step.permits));
    }

    @Override
    public void check(Baton observer) {
        for (Limit limit : LIMITS) {
            List<Call<Step>> allowed = history.calls().stream()
                    .filter(call -> call.operation().limit.equals(limit))
                    .filter(call -> call.result() instanceof Decision decision && decision.allowed())
                    .toList();
            for (Call<Step> first : allowed) {
                for (Call<Step> last : allowed) {
                    List<Call<Step>> within = allowed.stream()
                            .filter(call -> call.start() >= first.start() && call.end() <= last.end())
                            .toList();
                    long granted = within.stream()
                            .mapToLong(call -> call.operation().permits)
                            .sum();
                    // The server counts whole milliseconds, so it may see a longer span.
                    long millis =
                            Math.max(0, ofNanos(last.end() - first.start()).toMillis()) + 2;
                    history.require(
                            granted <= most(limit, millis),
                            granted + " permits in " + millis + " ms exceed a " + limit,
                            within);
                }
            }
        }
    }

    private static long most(Limit limit, long millis) {
        long period = limit.period().toMillis();
        return switch (limit.algorithm()) {
            case FIXED_WINDOW, CALENDAR_DAY, CALENDAR_MONTH -> limit.amount() * (millis / period + 2);
            case SLIDING_WINDOW -> limit.amount() * (millis / period + 1);
            case TOKEN_BUCKET -> limit.amount() + limit.amount() * millis / period;
        };
    }
}
