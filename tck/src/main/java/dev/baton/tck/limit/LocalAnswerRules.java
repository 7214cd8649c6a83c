package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.limit.LimitRules.each;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonClosedException;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The rules for a limiter that answers in its own process. */
public final class LocalAnswerRules {
    private static final Duration YEAR = ofDays(365);
    private static final String USER = "user";

    @Rule(
            id = "LIMIT-36",
            text =
                    "A local denial is repeated with no call, only to its subject's requests that are at least as large, and only until its retryAfter or the handle's bound.")
    public void localDenials(Stage stage) {
        Link link = stage.link();
        Limit limit = fixedWindow(10, ofHours(3));
        RateLimiter limiter = link.client().limiter("api", limit).withLocalDenials(ofHours(2));
        RateLimiter elsewhere = stage.client().limiter("api", limit);
        requireAllowed(limiter.tryAcquire(USER, 8), 2);
        assertThat(limiter.tryAcquire(USER, 3).allowed()).isFalse();

        long before = link.calls();
        assertThat(many(100, i -> limiter.async().tryAcquire(USER, 3 + i % 5))).allSatisfy(denial -> {
            assertThat(denial.deniedBy()).contains(limit);
            assertThat(denial.retryAfter()).isBetween(ofMinutes(179), ofMinutes(181));
        });
        assertThat(limiter.reserve(USER, 3).decision().allowed()).isFalse();
        assertThat(limiter.tryAcquire(USER, 11).canNeverPass()).isTrue();
        assertThat(link.calls()).isEqualTo(before);

        requireAllowed(limiter.tryAcquire(USER, 2), 0);
        requireAllowed(limiter.tryAcquire("another", 3), 7);
        limiter.reset(USER);
        requireAllowed(limiter.tryAcquire(USER, 10), 0);

        if (stage.simulated()) {
            assertThat(limiter.tryAcquire(USER).allowed()).isFalse();
            elsewhere.reset(USER);
            stage.pass(ofHours(1));
            assertThat(limiter.tryAcquire(USER).retryAfter()).isBetween(ofMinutes(119), ofMinutes(121));
            stage.pass(ofHours(1));
            requireAllowed(limiter.tryAcquire(USER, 10), 0);

            stage.pass(ofHours(2));
            assertThat(limiter.tryAcquire(USER).allowed()).isFalse();
            stage.pass(ofMinutes(61));
            requireAllowed(limiter.tryAcquire(USER), 9);
        }
    }

    @Rule(
            id = "LIMIT-37",
            on = {STANDALONE, CLUSTER},
            text =
                    "Prefetched permits are spent with no call. The rest goes back when their time is over, when any handle of the client blocks the subject, and when the client closes.")
    public void prefetch(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        List<Limit> limits = each(1000, YEAR);
        RateLimiter server = stage.client().limiter("api", limits);
        RateLimiter limiter = client.limiter("api", limits).withPrefetch(100, ofHours(1));
        assertThatIllegalArgumentException().isThrownBy(() -> limiter.withPrefetch(1001, ofHours(1)));

        requireAllowed(limiter.tryAcquire(USER), 999);
        long before = link.calls();
        assertThat(many(29, i -> limiter.async().tryAcquire(USER))).allMatch(Decision::allowed);
        requireAllowed(limiter.tryAcquire(USER, 60), 910);
        assertThat(link.calls()).isEqualTo(before);
        requireAllowed(server.peek(USER), 900);

        client.close();
        requireAllowed(server.peek(USER), 910);
        assertThatThrownBy(() -> limiter.tryAcquire(USER)).isInstanceOf(BatonClosedException.class);

        RateLimiter blocking = server.withPrefetch(100, ofHours(1));
        blocking.tryAcquire("blocked");
        server.blockFor("blocked", ofHours(1));
        assertThat(blocking.tryAcquire("blocked").isBlocked()).isTrue();
        stage.await("the rest is given back", () -> server.peek("blocked").remaining() == 999);

        server.withPrefetch(100, ofMillis(50)).tryAcquire("brief", 3);
        stage.await("the rest is given back", () -> server.peek("brief").remaining() == 997);
    }

    @Rule(
            id = "LIMIT-42",
            text =
                    "A busy subject's next permits are fetched ahead, but not near its limit. A client that closes gives back all that it holds, and what is still on its way.")
    public void prefetchAhead(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Limit limit = fixedWindow(1000, YEAR);
        RateLimiter server = stage.client().limiter("api", limit);
        RateLimiter limiter = client.limiter("api", limit).withPrefetch(10, ofHours(1));

        requireAllowed(server.tryAcquire("near", 900), 100);
        for (int i = 0; i < 11; i++) {
            assertThat(limiter.tryAcquire("near").allowed()).isTrue();
            assertThat(limiter.tryAcquire(USER).allowed()).isTrue();
        }
        requireAllowed(server.peek("near"), 80);
        stage.await("a spare is fetched", () -> server.peek(USER).remaining() == 970);
        // The reply to this follows that to the spare.
        requireAllowed(limiter.reserve(USER, 1).decision(), 969);

        Fault slow = link.holdReply(Aim.script("limit/request"));
        CompletableFuture<Decision> late = limiter.async().tryAcquire("late");
        slow.awaitStruck();
        CompletableFuture<?> closed = CompletableFuture.runAsync(client::close, task -> new Thread(task).start());
        stage.await("the closing has begun", () -> server.peek("near").remaining() == 89);
        slow.release();
        outcome(closed);
        assertThat(outcome(late).allowed()).isTrue();
        requireAllowed(server.peek("late"), 999);
        requireAllowed(server.peek(USER), 988);
    }

    @Rule(
            id = "LIMIT-38",
            on = {STANDALONE, CLUSTER},
            text =
                    "Clients that prefetch get exactly what the limit grants, down to its last permit, though replies are lost and calls arrive twice.")
    public void prefetchGrantsNoMore(Stage stage) {
        Limit limit = fixedWindow(255, YEAR);
        List<Link> links = List.of(stage.link(), stage.link());
        List<RateLimiter> fleet = links.stream()
                .map(link -> link.client().limiter("api", limit).withPrefetch(20, ofHours(1)))
                .toList();
        links.get(0).dropReply(Aim.script("limit/request"));
        Fault copy = links.get(1).copyRequest(Aim.script("limit/request"));
        List<Decision> decisions =
                new ArrayList<>(many(50, i -> fleet.get(i % 2).async().tryAcquire(USER)));
        copy.release();
        decisions.addAll(many(550, i -> fleet.get(i % 2).async().tryAcquire(USER)));
        assertThat(decisions).filteredOn(Decision::allowed).hasSize(255);
    }
}
