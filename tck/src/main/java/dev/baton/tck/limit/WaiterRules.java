package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.limit.LimitRules.each;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonClosedException;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for a limiter's waiters, and for blocks. */
public final class WaiterRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";

    @Rule(
            id = "LIMIT-30",
            scenario = "B6",
            on = {STANDALONE, CLUSTER},
            text =
                    "A block denies a subject in every call and every client, whatever its limits, and uses no permits. Another only lengthens it, and a reset lifts it.")
    public void block(Stage stage) {
        Baton other = stage.client();
        RateLimiter limiter = stage.client().limiter("api", tokenBucket(10, YEAR));
        limiter.blockFor(USER, ofHours(1));
        outcome(limiter.async().blockFor(USER, ofHours(2)));
        limiter.blockFor(USER, ofSeconds(1));
        limiter.blockFor("another", Duration.ZERO);
        List<RateLimiter> fleet = List.of(
                other.limiter("api", tokenBucket(10, YEAR)),
                other.limiter("api", slidingWindow(10, ofSeconds(1))),
                other.limiter("api", fixedWindow(10, YEAR).shared()));
        for (RateLimiter each : fleet) {
            assertThat(List.of(
                            each.tryAcquire(USER),
                            each.peek(USER),
                            each.reserve(USER, 1).decision(),
                            each.tryAcquireWithin(USER, 1, ofHours(1))))
                    .allSatisfy(decision -> {
                        assertThat(decision).returns(false, Decision::allowed).returns(true, Decision::isBlocked);
                        assertThat(decision.retryAfter()).isBetween(ofMinutes(119), ofMinutes(121));
                    });
            requireAllowed(each.peek("another"), 10);
        }
        limiter.reset(USER);
        fleet.forEach(each -> requireAllowed(each.tryAcquire(USER), 9));
    }

    @Rule(
            id = "LIMIT-31",
            scenario = "B6",
            needs = MOVABLE_CLOCK,
            text =
                    "Those who were waiting when a block began are held back until it ends, or denied if that is too late.")
    public void blockHoldsWaiters(Stage stage) {
        RateLimiter limiter = stage.client().limiter("api", tokenBucket(2, ofHours(2)));
        limiter.tryAcquire(USER, 2);
        var impatient = joinLine(stage, limiter, 1, ofHours(3));
        var patient = joinLine(stage, limiter, 1, ofHours(9));
        stage.client().limiter("api", tokenBucket(2, ofHours(2))).blockFor(USER, ofHours(5));
        stage.pass(ofHours(2));
        assertThat(outcome(impatient).isBlocked()).isTrue();
        assertThat(patient).isNotDone();
        stage.await("the block ends, and the waiter is served", () -> {
            stage.pass(ofMinutes(1));
            return patient.isDone();
        });
        assertThat(outcome(patient).allowed()).isTrue();
        assertThat(limiter.peek(USER).isBlocked()).isFalse();
    }

    @Rule(
            id = "LIMIT-32",
            scenario = "B7",
            text = "No waiter fails whose turn comes in time, and each costs about one call.")
    public void aboutOneCallEach(Stage stage) {
        int waiters = 48;
        Link link = stage.link();
        Baton client = link.client();
        RateLimiter limiter = client.limiter("api", tokenBucket(10, ofMillis(100)));
        limiter.tryAcquire(USER, 10);
        long before = link.calls();
        assertThat(many(waiters, i -> limiter.async().tryAcquireWithin(USER, 1, ofSeconds(15))))
                .allMatch(Decision::allowed);
        assertThat(link.calls() - before).isLessThanOrEqualTo(waiters + 4);
    }

    @Rule(
            id = "LIMIT-33",
            scenario = "B7",
            needs = MOVABLE_CLOCK,
            text =
                    "The waiters of several clients are served in their order of arrival, a large one before later small ones.")
    public void inOrder(Stage stage) {
        List<Baton> clients = Stream.generate(stage::client).limit(3).toList();
        int[] arrivals = {0, 0, 1, 2, 1, 0};
        int[] permits = {3, 2, 2, 3, 1, 3};
        Limit limit = tokenBucket(3, ofHours(3));
        clients.get(0).limiter("api", limit).tryAcquire(USER, 3);
        List<CompletableFuture<Decision>> waiters = IntStream.range(0, arrivals.length)
                .mapToObj(i -> joinLine(stage, clients.get(arrivals[i]).limiter("api", limit), permits[i], ofDays(1)))
                .toList();
        for (int i = 0; i < arrivals.length; i++) {
            List<CompletableFuture<Decision>> left = waiters.subList(i, arrivals.length);
            assertThat(left).noneMatch(CompletableFuture::isDone);
            stage.pass(ofHours(permits[i]));
            stage.await("a waiter is served", () -> left.stream().anyMatch(CompletableFuture::isDone));
            assertThat(left.get(0)).isCompletedWithValueMatching(Decision::allowed);
        }
    }

    @Rule(
            id = "LIMIT-34",
            on = {STANDALONE, CLUSTER},
            text =
                    "A waiter keeps later ones of other clients from its permits, until it is served, gives up or its client closes. It is charged only when it is served.")
    public void keepsItsPlace(Stage stage) {
        Limit limit = tokenBucket(3, ofDays(3));
        Baton client = stage.client();
        RateLimiter first = client.limiter("api", limit);
        RateLimiter second = stage.client().limiter("api", limit);
        Reservation held = first.reserve(USER, 2);

        var cancelled = joinLine(stage, first, 3, ofDays(9));
        assertThat(second.tryAcquireWithin(USER, 1, ofHours(1)).retryAfter()).isGreaterThan(ofDays(2));
        cancelled.cancel(false);
        stage.await("it has left the line", () -> line(stage).isEmpty());
        requireAllowed(second.peek(USER), 1);

        var served = joinLine(stage, first, 2, ofDays(9));
        held.settle(0);
        requireAllowed(outcome(served), 1);

        var closed = joinLine(stage, first, 3, ofDays(9));
        client.close();
        assertThatThrownBy(() -> outcome(closed)).isInstanceOf(BatonClosedException.class);
        stage.await("it has left the line", () -> line(stage).isEmpty());
        requireAllowed(second.reserveWithin(USER, 1, ofHours(1)).decision(), 0);

        // These close while the call that lists their waiter is under way.
        for (int i = 0; i < 5; i++) {
            Baton brief = stage.client();
            var unused = brief.limiter("api", limit).async().tryAcquireWithin(USER, 1, ofDays(9));
            brief.close();
            assertThat(line(stage)).isEmpty();
        }
    }

    @Rule(
            id = "LIMIT-35",
            needs = MOVABLE_CLOCK,
            text = "The waiters of a client that is cut off lose their places soon after they were due.")
    public void deadWaiter(Stage stage) {
        Limit limit = tokenBucket(1, ofHours(1));
        Link link = stage.link();
        RateLimiter alive = stage.client().limiter("api", limit);
        alive.tryAcquire(USER);
        var unused = joinLine(stage, link.client().limiter("api", limit), 1, ofDays(1));
        RateLimiter patient = stage.client().limiter("api", limit);
        var behind = joinLine(stage, patient, 1, ofDays(1));
        link.cutOff();
        stage.pass(ofHours(1).plusSeconds(2));
        // Only the one that is behind it is left to wait for.
        assertThat(alive.tryAcquireWithin(USER, 1, Duration.ZERO).retryAfter()).isBetween(ofMinutes(50), ofHours(1));
        stage.pass(ofHours(1));
        assertThat(outcome(behind).allowed()).isTrue();
        assertThat(line(stage)).isEmpty();
    }

    /** Starts a wait, and returns once the server has it in line. */
    private static CompletableFuture<Decision> joinLine(Stage stage, RateLimiter limiter, int permits, Duration wait) {
        int before = line(stage).length();
        CompletableFuture<Decision> waiter = limiter.async().tryAcquireWithin(USER, permits, wait);
        if (stage.simulated()) {
            // A client that has waiters already takes that long to tell the server of another.
            stage.pass(ofMillis(500));
        }
        stage.await("the server has the waiter in line", () -> line(stage).length() > before);
        return waiter;
    }

    private static String line(Stage stage) {
        Object lists = stage.command("HGETALL", stage.prefix() + ":v1:limit:{api:" + USER + "}:#line");
        return List.of().equals(lists) ? "" : String.valueOf(lists);
    }
}
