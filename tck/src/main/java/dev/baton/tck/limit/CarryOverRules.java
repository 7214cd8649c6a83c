package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.limit.LimitRules.each;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.internal.RenamesSubjects;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.spi.Administrator;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The rules for usage whose key changes. */
public final class CarryOverRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";
    private static final Limit SHARED = fixedWindow(1_000_000, YEAR).shared();

    @Rule(
            id = "LIMIT-22",
            on = {STANDALONE, CLUSTER},
            text =
                    "A subject's usage carries over when a shared limit is added or removed, though replies are lost. So do its settlements and resets.")
    public void sharedLimitComesAndGoes(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        List<Limit> plans = new ArrayList<>(each(100, YEAR));
        // Where it is about noon, so that the month does not end while the rule runs.
        plans.add(Limit.calendarMonth(
                100, ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour())));
        for (Limit plan : plans) {
            RateLimiter before = client.limiter("api", plan);
            RateLimiter after = client.limiter("api", SHARED, plan);
            requireAllowed(before.tryAcquire(USER, 60), 40);
            link.dropReply(Aim.script("limit/hand_over"));
            link.dropReply(Aim.script("limit/take_over"));
            Reservation reservation = after.reserve(USER, 30);
            requireAllowed(reservation.decision(), 10);
            requireAllowed(before.tryAcquire(USER, 10), 0);
            assertThat(after.peek(USER).deniedBy()).contains(plan);

            requireAllowed(before.peek("another"), 100);
            Reservation moved = before.reserve("another", 30);
            requireAllowed(after.tryAcquire("another", 10), 60);
            assertThat(moved.settle(50)).isTrue();
            requireAllowed(after.peek("another"), 40);

            assertThat(reservation.settle(5)).isTrue();
            requireAllowed(after.peek(USER), 25);
            before.reset(USER);
            requireAllowed(after.tryAcquire(USER), 99);
        }
        requireKeysExpire(stage, YEAR.multipliedBy(2));
    }

    @Rule(
            id = "LIMIT-23",
            on = {STANDALONE, CLUSTER},
            text = "Clients with and without a shared limit, asking at once, grant a subject exactly its own limit.")
    public void bothAtOnce(Stage stage) {
        List<Limit> plan = each(60, YEAR);
        List<Limit> withShared = new ArrayList<>(plan);
        withShared.add(SHARED);
        List<RateLimiter> fleet =
                List.of(stage.client().limiter("api", plan), stage.client().limiter("api", withShared));
        List<Decision> decisions = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            decisions.addAll(many(8, i -> fleet.get(i % 2).async().tryAcquire(USER)));
        }
        assertThat(decisions).filteredOn(Decision::allowed).hasSize(60);
    }

    @Rule(
            id = "LIMIT-24",
            needs = MOVABLE_CLOCK,
            text =
                    "Permits that were carried over come back when they would have, and those of a long sliding window at most a hundredth of its entries later.")
    public void keepsItsTimes(Stage stage) {
        Baton client = stage.client();
        for (Limit plan : each(1, ofHours(8))) {
            client.limiter("api", plan).tryAcquire(USER);
            stage.pass(ofHours(3));
            assertThat(client.limiter("api", plan, SHARED).tryAcquire(USER).retryAfter())
                    .isBetween(ofMinutes(299), ofMinutes(301));
        }

        Limit busy = slidingWindow(250, ofHours(8));
        for (int i = 0; i < 250; i++) {
            client.limiter("busy", busy).tryAcquire(USER);
            stage.pass(ofMinutes(1));
        }
        assertThat(client.limiter("busy", busy, SHARED).tryAcquire(USER, 100).retryAfter())
                .isBetween(ofMinutes(328), ofMinutes(332));
    }

    @Rule(
            id = "LIMIT-25",
            on = {STANDALONE, CLUSTER},
            text = "Usage under a subject's former name is added to that of its new name once, and stays where it was.")
    public void renamed(Stage stage) {
        stage.ability(Administrator.class);
        Baton client = stage.client();
        String name = "a:[p]i*";
        String former = "old:{100%7B}";
        for (Limit plan : each(100, YEAR)) {
            for (List<Limit> limits : List.of(List.of(plan), List.of(plan, SHARED))) {
                RateLimiter limiter = client.limiter(name + limits.size(), limits);
                Runnable carryOver =
                        () -> assertThat(((RenamesSubjects) limiter).carryOver("old:", old -> "new:" + old))
                                .isTrue();
                limiter.tryAcquire(former, 60);
                carryOver.run();
                carryOver.run();
                requireAllowed(limiter.tryAcquire("new:" + former, 10), 30);
                requireAllowed(limiter.tryAcquire(former, 5), 35);
                carryOver.run();
                requireAllowed(limiter.peek("new:" + former), 25);
            }
        }
    }
}
