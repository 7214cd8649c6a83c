package dev.baton.tck.limit;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.limit.Limit.slidingWindow;
import static dev.baton.limit.Limit.tokenBucket;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.limit.LimitRules.each;
import static dev.baton.tck.limit.LimitRules.requireAllowed;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Credentials;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.tck.call.Bursts;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The rules for requests of different subjects that share one script call. */
public final class CombinedSubjectRules {
    private static final Duration YEAR = ofDays(365);
    private static final Aim BATCH = Aim.script("limit/acquire").and(Aim.severalObjects());

    /** The subjects of a burst that differ from the others. They are far enough back to find company. */
    private static final int EXHAUSTED = Bursts.SIZE - 9;

    private static final int BLOCKED = Bursts.SIZE - 8;
    private static final int MOVED = Bursts.SIZE - 7;
    private static final int SPOILED = Bursts.SIZE - 5;

    @Rule(
            id = "LIMIT-39",
            text =
                    "Requests of different subjects share script calls. When such a batch loses its reply, each is charged once and gets its own answer, be it a denial, a block, or an error for another program's key.")
    public void eachHasItsOwnAnswer(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Baton other = stage.client();
        for (Limit limit : each(100, YEAR)) {
            Bursts.awaitCombining(stage, link, client);
            Fault lost = link.dropReply(BATCH.and(Aim.key(":" + SPOILED + "}")));
            untilStruck(stage, lost, limit.algorithm().name(), name -> {
                RateLimiter observer = other.limiter(name, limit);
                many(SPOILED, n -> observer.async().tryAcquire("" + n, n == EXHAUSTED ? 100 : 1));
                observer.blockFor("" + BLOCKED, YEAR);
                other.limiter(name, limit, fixedWindow(999, YEAR).shared()).tryAcquire("" + MOVED, 10);
                String key = stage.prefix() + ":v1:limit:{" + name + ":" + SPOILED + "}" + partOf(limit);
                stage.command("HSET", key, "not", "Baton's");

                RateLimiter.Async limiter = client.limiter(name, limit).async();
                List<CompletableFuture<Decision>> calls = Bursts.start(link, n -> limiter.tryAcquire("" + n, n + 1));
                for (int n = 0; n < Bursts.SIZE; n++) {
                    requireOwnAnswer(n, calls.get(n), observer);
                }
            });
        }
    }

    private static String partOf(Limit limit) {
        String letter = switch (limit.algorithm()) {
            case TOKEN_BUCKET -> "b";
            case SLIDING_WINDOW -> "s";
            default -> "f";
        };
        return ":" + letter + limit.period().toMillis();
    }

    private static void requireOwnAnswer(int subject, CompletableFuture<Decision> call, RateLimiter observer) {
        if (subject == SPOILED) {
            assertThatThrownBy(() -> outcome(call))
                    .isInstanceOf(BatonException.class)
                    .hasMessageContaining("WRONGTYPE");
        } else if (subject == EXHAUSTED || subject == BLOCKED) {
            assertThat(outcome(call))
                    .returns(false, Decision::allowed)
                    .returns(subject == BLOCKED, Decision::isBlocked);
        } else {
            long left = 100L - (subject < SPOILED ? 1 : 0) - (subject + 1) - (subject == MOVED ? 10 : 0);
            requireAllowed(outcome(call), left);
            requireAllowed(observer.peek("" + subject), left);
        }
    }

    @Rule(
            id = "LIMIT-40",
            text =
                    "Requests that share a call are all counted though they share a limit's usage, and each calendar window keeps its own time zone.")
    public void overlappingLimits(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        Limit requests = fixedWindow(100, YEAR);
        Bursts.awaitCombining(stage, link, client);
        untilStruck(stage, link.copyRequest(BATCH), "units", name -> {
            Bursts.run(
                    link,
                    n -> client.limiter(name, requests, requests.counting("unit-" + n))
                            .async()
                            .tryAcquire("ann"));
            requireAllowed(client.limiter(name, requests).peek("ann"), 100 - Bursts.SIZE);
        });

        // In one zone it is about noon, and in the other an hour later.
        int noon = 12 - LocalTime.now(ZoneOffset.UTC).getHour();
        List<Limit> days = List.of(
                Limit.calendarDay(9, ZoneOffset.ofHours(noon)), Limit.calendarDay(9, ZoneOffset.ofHours(noon + 1)));
        untilStruck(stage, link.copyRequest(BATCH), "zones", name -> {
            List<Decision> decisions = Bursts.run(
                    link, n -> client.limiter(name, days.get(n % 2)).async().tryAcquire("" + n));
            for (int n = 0; n < Bursts.SIZE; n += 2) {
                Duration apart = resetAfter(decisions.get(n)).minus(resetAfter(decisions.get(n + 1)));
                assertThat(apart.toMinutes()).isBetween(59L, 61L);
            }
        });
    }

    @Rule(
            id = "LIMIT-41",
            needs = OWN_SERVER,
            text =
                    "When the server refuses the writes of a batch of several subjects, for full memory or an ACL, every request fails with that reason and none is charged.")
    public void refusedWrites(Stage stage) {
        Credentials user = stage.restrictedUser();
        Link link = stage.link();
        Baton client = link.client(builder -> builder.credentials(() -> user));
        Bursts.awaitCombining(stage, link, client);
        stage.server().command("ACL", "SETUSER", "restricted", "-zadd");
        requireAllFail(link, client, slidingWindow(9, YEAR), "(?s).*(ACL|can't run).*");

        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);
        requireAllFail(link, client, tokenBucket(9, YEAR), "(?s).*OOM.*");
    }

    private static void requireAllFail(Link link, Baton client, Limit limit, String reason) {
        RateLimiter.Async limiter = client.limiter("api", limit).async();
        assertThat(Bursts.start(link, n -> limiter.tryAcquire("" + n)))
                .allSatisfy(call -> assertThatThrownBy(() -> outcome(call)).hasMessageMatching(reason));
        assertThat(many(Bursts.SIZE, n -> limiter.peek("" + n))).allMatch(seen -> seen.remaining() == 9);
    }

    /** Which calls share a batch is left to chance. So this repeats a trial, each time on a limiter of a new name. */
    private static void untilStruck(Stage stage, Fault fault, String name, Consumer<String> trial) {
        AtomicInteger trials = new AtomicInteger();
        stage.await("several subjects share a batch", () -> {
            trial.accept(name + trials.incrementAndGet());
            return fault.struck();
        });
    }

    private static Duration resetAfter(Decision decision) {
        return decision.limits().get(0).resetAfter();
    }
}
