package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.limit.LimitRules.each;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Baton;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.history.Property;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The rules for reservations, and for requests that take different amounts from different limits. */
public final class ReservationRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";
    private static final Aim SETTLE = Aim.script("limit/settle");

    @Rule(
            id = "LIMIT-12",
            on = {STANDALONE, CLUSTER},
            text =
                    "Requests, waits, reservations, settlements, peeks, blocks and resets are linearizable, also under faults, across subjects that draw on a shared limit too.")
    public void linearizable(Stage stage) {
        Property.both(stage, property -> property.check(BudgetTrial.steps(), BudgetTrial::new));
    }

    @Rule(
            id = "LIMIT-13",
            on = {STANDALONE, CLUSTER},
            text =
                    "A reservation is settled once, by any client, though a reply is lost or a call arrives twice. One that was denied, or whose text is damaged, changes nothing.")
    public void settledOnce(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Baton other = stage.client();
        String subject = "a {user}: é 1 2";
        for (Limit limit : each(10, YEAR)) {
            RateLimiter limiter = client.limiter("api", limit.withName("plan"));
            link.dropReply(Aim.script("limit/request"));
            Reservation first = limiter.reserve(subject, 5);
            Reservation second = outcome(limiter.async().reserve(subject, 3));
            link.dropReply(SETTLE);
            assertThat(first.settle(2)).isTrue();
            assertThat(first.settle(0)).isFalse();
            assertThat(other.importReservation(first.export()).settle(9)).isFalse();
            requireAllowed(limiter.peek(subject), 5);

            String text = second.export();
            Reservation imported = other.importReservation(text);
            assertThat(imported.decision().limits()).isEqualTo(second.decision().limits());
            assertThat(outcome(imported.async().settle(4))).isTrue();
            assertThat(second.settle(0)).isFalse();
            for (String damaged : List.of("", text.substring(0, text.length() - 1), text.replace(":", ":A"))) {
                assertThatIllegalArgumentException().isThrownBy(() -> other.importReservation(damaged));
            }

            Reservation third = limiter.reserve(subject, 1);
            Fault copy = link.copyRequest(SETTLE);
            assertThat(third.settle(2)).isTrue();
            copy.release();
            Reservation denied = limiter.reserve(subject, 3);
            assertThat(denied.decision().allowed()).isFalse();
            assertThat(denied.settle(0)).isFalse();
            assertThatIllegalStateException().isThrownBy(denied::export);
            requireAllowed(limiter.peek(subject), 2);
        }
    }

    @Rule(
            id = "LIMIT-26",
            scenario = "B1",
            needs = MOVABLE_CLOCK,
            text =
                    "A lower settlement frees nothing of another caller's: not in a later window, not what a bucket has refilled, and not a sliding window's newer permits.")
    public void freesOnlyItsOwn(Stage stage) {
        Baton client = stage.client();
        List<Limit> limits = new ArrayList<>(each(1000, ofDays(1)));
        limits.add(Limit.calendarDay(1000, ZoneOffset.UTC));
        for (Limit limit : limits) {
            RateLimiter limiter = client.limiter("api", limit).withReservationLifetime(YEAR);
            Reservation late = limiter.reserve(USER, 900);
            stage.pass(ofHours(25));
            requireAllowed(limiter.tryAcquire(USER, 1000), 0);
            assertThat(late.settle(100)).isTrue();
            assertThat(limiter.peek(USER).allowed()).as("%s", limit).isFalse();
        }

        RateLimiter bucket =
                client.limiter("bucket", tokenBucket(10, ofHours(10))).withReservationLifetime(YEAR);
        Reservation halfRefilled = bucket.reserve(USER, 9);
        stage.pass(ofHours(5));
        requireAllowed(bucket.tryAcquire(USER, 6), 0);
        halfRefilled.settle(1);
        requireAllowed(bucket.peek(USER), 4);

        RateLimiter sliding =
                client.limiter("sliding", slidingWindow(10, ofHours(10))).withReservationLifetime(YEAR);
        sliding.tryAcquire(USER, 1);
        stage.pass(ofHours(1));
        Reservation middle = sliding.reserve(USER, 6);
        stage.pass(ofHours(5));
        requireAllowed(sliding.tryAcquire(USER, 3), 0);
        middle.settle(2);
        requireAllowed(sliding.peek(USER), 4);
        stage.pass(ofHours(6));
        requireAllowed(sliding.peek(USER), 7);
    }

    @Rule(
            id = "LIMIT-27",
            scenario = "B2",
            text =
                    "A higher settlement is charged even past the limit. A bucket is then in debt until it has refilled that, and a window is closed until its end.")
    public void debt(Stage stage) {
        Baton client = stage.client();
        for (Limit limit : each(1000, ofHours(1000))) {
            RateLimiter limiter = client.limiter("api", limit);
            assertThat(limiter.reserve(USER, 900).settle(1300)).isTrue();
            Decision denial = limiter.tryAcquire(USER);
            Duration wait = ofHours(limit.algorithm() == Limit.Algorithm.TOKEN_BUCKET ? 301 : 1000);
            assertThat(denial.remaining()).isZero();
            assertThat(denial.retryAfter()).as("%s", limit).isBetween(wait.minusMinutes(1), wait.plusSeconds(1));
        }

        RateLimiter bucket = client.limiter("deep", tokenBucket(10, ofHours(10)));
        bucket.reserve(USER, 1).settle(50);
        assertThat(bucket.peek(USER).retryAfter()).isBetween(ofMinutes(41 * 60 - 1), ofMinutes(41 * 60 + 1));
        if (stage.simulated()) {
            stage.pass(ofHours(40));
            assertThat(bucket.peek(USER).allowed()).isFalse();
            stage.pass(ofHours(2));
            requireAllowed(bucket.peek(USER), 2);
        }

        long most = 1_000_000_000_000_000L;
        RateLimiter small = client.limiter("vast", each(9, YEAR));
        List<Reservation> overruns = many(9, i -> small.async().reserve(USER, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> overruns.get(0).settle(most + 1));
        assertThat(overruns).allMatch(reservation -> reservation.settle(most));
        assertThat(small.peek(USER).retryAfter()).isGreaterThan(YEAR.multipliedBy(9));
        assertThat(small.peek(USER).limits()).extracting(LimitStatus::remaining).containsOnly(0L);
    }

    @Rule(
            id = "LIMIT-28",
            on = {STANDALONE, CLUSTER},
            text = "One request takes different amounts from different limits, all or none, and is settled for each.")
    public void differentAmounts(Stage stage) {
        Baton client = stage.client();
        for (Limit requests : each(3, YEAR)) {
            Limit tokens =
                    Limit.parse(requests.toString().replaceFirst("3", "10000")).counting("tokens");
            RateLimiter limiter = client.limiter("model", requests, tokens);
            Cost estimate = Cost.of(1).and("tokens", 6000);
            Reservation reservation = limiter.reserve(USER, estimate);
            Decision denial = limiter.tryAcquire(USER, estimate);
            assertThat(denial.deniedBy()).contains(tokens);
            assertThat(denial.limits()).extracting(LimitStatus::remaining).containsExactly(2L, 4000L);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> reservation.settle(1500))
                    .withMessageContaining("units");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> limiter.tryAcquire(USER, Cost.of(1).and("token", 1)))
                    .withMessageContaining("counting token.");
            assertThat(reservation.settle(Cost.of(1).and("tokens", 1500))).isTrue();
            assertThat(limiter.tryAcquire(USER, estimate).limits())
                    .extracting(LimitStatus::remaining)
                    .containsExactly(1L, 2500L);
        }
    }

    @Rule(
            id = "LIMIT-29",
            needs = MOVABLE_CLOCK,
            text =
                    "A reservation that is not settled within its lifetime stays charged, and its record goes. One whose subject was reset frees nothing.")
    public void lapses(Stage stage) {
        RateLimiter limiter = stage.client().limiter("api", fixedWindow(10, ofDays(1)));
        Reservation lasting = limiter.withReservationLifetime(ofHours(3)).reserve(USER, 2);
        Reservation brief = limiter.reserve(USER, 4);
        stage.pass(ofMinutes(61));
        assertThat(brief.settle(0)).isFalse();
        assertThat(lasting.settle(1)).isTrue();
        requireAllowed(limiter.peek(USER), 5);

        Reservation forgotten = limiter.reserve(USER, 5);
        limiter.reset(USER);
        limiter.reserve(USER, 8);
        assertThat(forgotten.settle(0)).isFalse();
        requireAllowed(limiter.peek(USER), 2);
        requireKeysExpire(stage, ofHours(25));
    }
}
