package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.tck.call.Calls.impatient;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.OutagePolicy;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The rules for what a limiter does besides allowing and denying one subject. */
public final class QuotaRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";

    @Rule(
            id = "LIMIT-14",
            text =
                    "A bucket holds its burst and refills at its rate. A decision reports each limit, and which one denied.")
    public void burstAndReport(Stage stage) {
        Limit bucket = tokenBucket(1, ofHours(1)).withBurst(5).withName("burst");
        Limit window = fixedWindow(100, ofDays(1));
        RateLimiter limiter = stage.client().limiter("api", window, bucket);
        requireAllowed(limiter.tryAcquire(USER, 5), 0);
        Decision denial = limiter.tryAcquire(USER, 2);
        assertThat(denial.deniedBy()).contains(bucket);
        assertThat(denial.retryAfter()).isBetween(ofMinutes(119), ofMinutes(121));
        assertThat(denial.limits()).extracting(LimitStatus::limit).containsExactly(window, bucket);
        assertThat(denial.limits()).extracting(LimitStatus::remaining).containsExactly(95L, 0L);
        assertThat(denial.limits().get(1).resetAfter()).isBetween(ofMinutes(299), ofMinutes(301));
        assertThat(stage.keys().keySet())
                .filteredOn(key -> !key.contains(":receipt:"))
                .hasSize(2);
    }

    @Rule(id = "LIMIT-15", text = "A calendar window ends at midnight, or with the month, in its time zone.")
    public void calendar(Stage stage) {
        // Where it is about noon, so that no window ends while the rule runs.
        ZoneId zone =
                ZoneOffset.ofHoursMinutes(12 - LocalTime.now(ZoneOffset.UTC).getHour(), 0);
        LocalDate today = LocalDate.now(zone);
        Baton client = stage.client();
        for (Limit limit : List.of(Limit.calendarDay(2, zone), Limit.calendarMonth(2, zone))) {
            RateLimiter limiter = client.limiter("billing", limit);
            LocalDate end = limit.algorithm() == Limit.Algorithm.CALENDAR_DAY
                    ? today.plusDays(1)
                    : today.withDayOfMonth(1).plusMonths(1);
            requireAllowed(limiter.tryAcquire(USER, 2), 0);
            assertThat(Duration.between(
                                    Instant.now().plus(limiter.tryAcquire(USER).retryAfter()),
                                    end.atStartOfDay(zone).toInstant())
                            .abs())
                    .isLessThan(ofMinutes(1));
        }
        if (stage.simulated()) {
            stage.pass(ofDays(1));
            requireAllowed(client.limiter("billing", Limit.calendarDay(2, zone)).tryAcquire(USER), 1);
        }
    }

    @Rule(
            id = "LIMIT-16",
            text =
                    "A waiting request is granted when its permits come back, and is denied at once if they will not in time.")
    public void waits(Stage stage) {
        Baton client = stage.client();
        RateLimiter quick = client.limiter("quick", slidingWindow(1, ofMillis(300)));
        long start = stage.nanoTime();
        quick.tryAcquire(USER);
        assertThat(quick.tryAcquireWithin(USER, 1, ofSeconds(10)).allowed()).isTrue();
        assertThat(ofNanos(stage.nanoTime() - start)).isGreaterThan(ofMillis(297));
        RateLimiter slow = client.limiter("slow", fixedWindow(1, YEAR));
        slow.tryAcquire(USER);
        assertThat(outcome(slow.async().tryAcquireWithin(USER, 1, ofHours(1))).allowed())
                .isFalse();
    }

    @Rule(
            id = "LIMIT-17",
            scenario = "R7",
            text =
                    "In an outage a limiter throws, allows or denies as its policy says, and the decision says that the policy made it.")
    public void outage(Stage stage) {
        Link link = stage.link();
        RateLimiter limiter = impatient(stage, link).limiter("api", fixedWindow(1, YEAR));
        RateLimiter lenient = limiter.withOutagePolicy(OutagePolicy.ALLOW);
        stage.await("the server denies", () -> !lenient.tryAcquire(USER).allowed());
        link.cutOff();
        assertThatThrownBy(() -> limiter.tryAcquire(USER))
                .isInstanceOfAny(UnavailableException.class, OutcomeUnknownException.class);
        assertThat(lenient.tryAcquire(USER)).returns(true, Decision::allowed).returns(false, Decision::isBacked);
        assertThat(limiter.withOutagePolicy(OutagePolicy.DENY).tryAcquire("another"))
                .returns(false, Decision::allowed)
                .returns(false, Decision::isBacked);
        assertThat(lenient.tryAcquire(USER, 2).canNeverPass()).isTrue();
        assertThat(lenient.tryAcquireWithin(USER, 1, ofSeconds(1)).isBacked()).isFalse();
        assertThat(lenient.reserve(USER, 1).settle(5)).isFalse();
        link.heal();
        stage.await("the server decides again", () -> lenient.tryAcquire(USER).isBacked());
    }

    @Rule(
            id = "LIMIT-18",
            text =
                    "A smaller bucket forgets nothing that a larger one has used, and waits no longer than that one would take to fill.")
    public void smallerBucket(Stage stage) {
        Baton client = stage.client();
        RateLimiter large = client.limiter("api", tokenBucket(1, ofMillis(100)).withBurst(10_000));
        RateLimiter small = client.limiter("api", tokenBucket(1, ofMillis(100)));
        Reservation reservation = small.reserve(USER, 1);
        assertThat(large.tryAcquire(USER, 9_999).allowed()).isTrue();
        stage.pass(ofMillis(150));
        assertThat(small.tryAcquire(USER).allowed()).isFalse();
        reservation.settle(2);
        stage.pass(ofMillis(150));
        assertThat(large.peek(USER).remaining()).isBetween(1L, 1000L);

        client.limiter("plan", tokenBucket(1000, ofHours(1))).tryAcquire(USER, 1000);
        assertThat(client.limiter("plan", tokenBucket(10, ofHours(1)))
                        .tryAcquire(USER)
                        .retryAfter())
                .isBetween(ofMinutes(59), ofMinutes(61));
    }
}
