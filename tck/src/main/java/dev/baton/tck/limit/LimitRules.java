package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.tck.history.Property;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The rules for limiters. */
public final class LimitRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";

    @Rule(
            id = "LIMIT-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Within a period, concurrent requests are linearizable: each is allowed exactly if its permits are left.")
    public void linearizable(Stage stage) {
        List<List<Limit>> choices =
                new ArrayList<>(each(60, YEAR).stream().map(List::of).toList());
        choices.add(List.of(fixedWindow(70, YEAR), slidingWindow(60, YEAR), tokenBucket(80, YEAR)));
        AtomicInteger turn = new AtomicInteger();
        Property.calm(stage)
                .<QuotaTrial.Step, QuotaTrial.Step>check(
                        QuotaTrial.steps(),
                        (name, history) ->
                                new QuotaTrial(choices.get(turn.getAndIncrement() % choices.size()), name, history));
    }

    @Rule(id = "LIMIT-2", text = "As periods pass, no span of time holds more permits than its limit allows.")
    public void neverExceeded(Stage stage) {
        Property.calm(stage).check(LimitTrial.steps(), LimitTrial::new);
    }

    @Rule(
            id = "LIMIT-3",
            on = {STANDALONE, CLUSTER},
            text = "No lost, late or repeated request or reply grants an extra permit.")
    public void neverExceededUnderFaults(Stage stage) {
        Property.underFaults(stage).check(LimitTrial.steps(), LimitTrial::new);
    }

    @Rule(id = "LIMIT-4", scenario = "R1", text = "A token bucket that is asked often loses no fraction of its refill.")
    public void losesNoRefill(Stage stage) {
        RateLimiter limiter = stage.client().limiter("api", tokenBucket(2, ofMillis(200)));
        long refill = ofMillis(100).toNanos();
        long start = stage.nanoTime();
        long allowed = limiter.tryAcquire(USER, 2).allowed() ? 2 : 0;
        long opened = stage.nanoTime();
        long asked = start;
        long spilled = 0;
        for (int i = stage.simulated() || stage.full() ? 200 : 30; i > 0; i--) {
            stage.pass(ofMillis(50));
            long previous = asked;
            asked = stage.nanoTime();
            allowed += limiter.tryAcquire(USER).allowed() ? 1 : 0;
            // A request leaves room for one refill. If the machine stalls for longer, the bucket may rightly overflow.
            spilled += Math.max(0, stage.nanoTime() - previous - refill);
        }
        assertThat(allowed).isBetween((asked - opened - spilled) / refill, 3 + (stage.nanoTime() - start) / refill);
    }

    @Rule(
            id = "LIMIT-5",
            scenario = "R2",
            text =
                    "Calls in the same millisecond are all counted, and the one that takes the last permit is allowed with none remaining.")
    public void burst(Stage stage) {
        Baton client = stage.client();
        for (Limit limit : each(3, YEAR)) {
            List<Decision> decisions =
                    many(8, i -> client.limiter("api", limit).async().tryAcquire(USER));
            assertThat(decisions)
                    .as("%s", limit)
                    .filteredOn(Decision::allowed)
                    .extracting(Decision::remaining)
                    .containsExactlyInAnyOrder(2L, 1L, 0L);
        }
    }

    @Rule(id = "LIMIT-6", scenario = "R3", text = "A subject's keys expire once they no longer matter.")
    public void keysExpire(Stage stage) {
        RateLimiter limiter = stage.client().limiter("api", each(2, ofMinutes(10)));
        int subjects = stage.full() ? 20_000 : 200;
        assertThat(many(subjects, i -> limiter.async().tryAcquire("user:" + i)))
                .allSatisfy(decision -> requireAllowed(decision, 1));
        requireKeysExpire(stage, ofMinutes(10).plusSeconds(1));
    }

    @Rule(
            id = "LIMIT-7",
            scenario = "R4",
            text =
                    "A changed amount applies at once to what was already used, and a changed period starts empty and leaves the old one alone.")
    public void changedLimit(Stage stage) {
        Baton client = stage.client();
        for (int i = 0; i < each(1, YEAR).size(); i++) {
            RateLimiter low = client.limiter("api", each(5, YEAR).get(i));
            RateLimiter high = client.limiter("api", each(10, YEAR).get(i));
            requireAllowed(low.tryAcquire(USER, 4), 1);
            requireAllowed(high.tryAcquire(USER, 3), 3);
            assertThat(low.tryAcquire(USER)).returns(false, Decision::allowed).returns(0L, Decision::remaining);
            requireAllowed(client.limiter("api", each(5, ofDays(30)).get(i)).tryAcquire(USER), 4);
            requireAllowed(high.tryAcquire(USER, 3), 0);
            assertThat(high.tryAcquire(USER).allowed()).isFalse();
        }
    }

    @Rule(
            id = "LIMIT-8",
            scenario = "R5",
            needs = MOVABLE_CLOCK,
            text =
                    "Clients whose clocks differ by an hour share one limit, and a server clock that is set back grants nothing.")
    public void onlyTheServersClock(Stage stage) {
        Baton early = stage.client();
        stage.shiftServerClock(ofHours(1));
        Baton late = stage.client();
        for (Limit limit : each(2, ofMinutes(30))) {
            requireAllowed(early.limiter("api", limit).tryAcquire(USER), 1);
            requireAllowed(late.limiter("api", limit).tryAcquire(USER), 0);
        }
        for (Duration shift : List.of(Duration.ZERO, ofHours(-2), ofHours(2))) {
            stage.shiftServerClock(shift);
            for (Limit limit : each(2, ofMinutes(30))) {
                assertThat(early.limiter("api", limit).tryAcquire(USER).allowed())
                        .as("%s after %s", limit, shift)
                        .isFalse();
            }
        }
    }

    @Rule(
            id = "LIMIT-9",
            scenario = "R6",
            text = "If one limit denies a request, none is charged, and retryAfter is the longest wait.")
    public void allOrNone(Stage stage) {
        Baton client = stage.client();
        for (Limit loose : each(5, ofDays(1))) {
            RateLimiter both = client.limiter(loose.toString(), loose, fixedWindow(4, YEAR));
            requireAllowed(both.tryAcquire(USER, 3), 1);
            for (int permits : new int[] {2, 3}) {
                assertThat(both.tryAcquire(USER, permits).retryAfter())
                        .isBetween(YEAR.minusHours(1), YEAR.plusSeconds(1));
            }
            requireAllowed(client.limiter(loose.toString(), loose).tryAcquire(USER, 2), 0);
        }
    }

    @Rule(
            id = "LIMIT-10",
            scenario = "R8 B3",
            text =
                    "A request may take all that a limit holds, and one for more, or under a limit of zero, is a denial that says it can never pass, in every call.")
    public void tooManyPermits(Stage stage) {
        Baton client = stage.client();
        long most = 1_000_000_000_000_000L;
        for (Limit limit : each(most, YEAR)) {
            RateLimiter limiter = client.limiter("api", limit);
            requireNeverPasses(limiter, most + 1, limit, most);
            requireNeverPasses(limiter, Long.MAX_VALUE, limit, most);
            assertThatThrownBy(() -> limiter.tryAcquire(USER, 0)).isInstanceOf(IllegalArgumentException.class);
            requireAllowed(limiter.tryAcquire(USER, most), 0);
            requireAllowed(limiter.tryAcquire("another", 1), most - 1);
            assertThat(limiter.tryAcquire(USER).canNeverPass()).isFalse();
        }
        for (Limit zero : each(0, YEAR)) {
            RateLimiter limiter = client.limiter("api", zero);
            requireNeverPasses(limiter, 1, zero, 0);
            assertThat(limiter.peek("unknown").canNeverPass()).isTrue();
        }
    }

    private static void requireNeverPasses(RateLimiter limiter, long permits, Limit limit, long remaining) {
        assertThat(List.of(
                        limiter.tryAcquire(USER, permits),
                        limiter.tryAcquireWithin(USER, permits, YEAR),
                        limiter.reserve(USER, permits).decision(),
                        limiter.reserveWithin(USER, permits, YEAR).decision()))
                .allSatisfy(decision -> assertThat(decision)
                        .returns(false, Decision::allowed)
                        .returns(true, Decision::canNeverPass)
                        .returns(Optional.of(limit), Decision::deniedBy)
                        .returns(remaining, Decision::remaining));
    }

    @Rule(
            id = "LIMIT-11",
            needs = MOVABLE_CLOCK,
            text =
                    "Each algorithm frees its permits when it says: a fixed window all at once, a sliding window as they age, and a bucket evenly.")
    public void retryAfter(Stage stage) {
        Baton client = stage.client();
        var waits = Map.of(
                fixedWindow(4, ofHours(8)), ofHours(7),
                slidingWindow(4, ofHours(8)), ofHours(8),
                tokenBucket(4, ofHours(8)), ofHours(5));
        waits.forEach((limit, expected) -> {
            RateLimiter limiter = client.limiter("api", limit);
            limiter.tryAcquire(USER, 2);
            stage.pass(ofHours(1));
            limiter.tryAcquire(USER, 2);
            Duration wait = limiter.tryAcquire(USER, 3).retryAfter();
            assertThat(wait).as("%s", limit).isBetween(expected.minusMinutes(1), expected.plusMillis(2));
            stage.pass(wait.minusMinutes(1));
            Decision early = limiter.tryAcquire(USER, 3);
            assertThat(early.allowed()).as("%s", limit).isFalse();
            stage.pass(early.retryAfter());
            assertThat(limiter.tryAcquire(USER, 3).allowed()).as("%s", limit).isTrue();
        });
    }

    static void requireAllowed(Decision decision, long remaining) {
        assertThat(decision).returns(true, Decision::allowed).returns(remaining, Decision::remaining);
    }

    static List<Limit> each(long amount, Duration period) {
        return List.of(fixedWindow(amount, period), slidingWindow(amount, period), tokenBucket(amount, period));
    }
}
