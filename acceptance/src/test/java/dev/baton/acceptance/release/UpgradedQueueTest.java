package dev.baton.acceptance.release;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.server.Eventually;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** The first release shares a queue that uses nothing new, and can do nothing to one that has been upgraded. */
class UpgradedQueueTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    private static final Pattern WRONG_TYPE_ERRORS = Pattern.compile("errorstat_WRONGTYPE:count=(\\d+)");

    /** Every call of the first release on a queue, but for those of workers and schedules. */
    private static final Map<String, Step.Action<WorkQueue<String>>> QUEUE_CALLS = Map.ofEntries(
            call("send", queue -> queue.send("late")),
            call("offerAll", queue -> queue.offerAll(List.of(Message.of("late").withId("late")))),
            call("poll", WorkQueue::poll),
            call("pollBatch", queue -> queue.pollBatch(5, ofSeconds(1))),
            call("find", queue -> queue.find("waiting")),
            call("cancel", queue -> queue.cancel("waiting")),
            call("reschedule", queue -> queue.reschedule("waiting", ofDays(1))),
            call("reschedule at", queue -> queue.reschedule("waiting", Instant.EPOCH)),
            call("deadLetters", queue -> queue.deadLetters(0, 5)),
            call("redrive", queue -> queue.redrive("dead")),
            call("redriveAll", WorkQueue::redriveAll),
            call("purgeDeadLetters", WorkQueue::purgeDeadLetters),
            call("stats", WorkQueue::stats),
            call("pause", WorkQueue::pause),
            call("resume", WorkQueue::resume),
            call("delete", WorkQueue::delete));

    private static final Map<String, Step.Action<Delivery<String>>> DELIVERY_CALLS = Map.of(
            "ack", Delivery::ack,
            "retry", delivery -> delivery.retry("failed"),
            "retryAfter", delivery -> delivery.retryAfter(ofDays(1), "failed"),
            "deadLetter", delivery -> delivery.deadLetter("no"),
            "extend", delivery -> delivery.extend(ofDays(1)));

    @AutoClose
    private Baton main;

    @AutoClose
    private Jedis jedis;

    @BeforeEach
    void connect() {
        main = Baton.connect(RELEASES.redis().uri() + "?backend=jedis");
        jedis = new Jedis(URI.create(RELEASES.redis().uri()));
    }

    @Test
    void aSenderThatTracesStillSharesItsQueue() {
        try (Baton tracing = OneTrace.connect(RELEASES.redis().uri())) {
            WorkQueue<String> mail = tracing.queue("traced", PayloadCodec.utf8());
            mail.send("traced");

            RELEASES.old().run(baton -> {
                WorkQueue<String> shared = open(baton, "traced");
                Delivery<String> delivery = shared.poll().orElseThrow();
                shared.send(delivery.payload() + " in " + delivery.headers().get("traceparent"));
                delivery.ack();
            });

            assertThat(mail.poll().orElseThrow().payload()).isEqualTo("traced in " + OneTrace.TRACE);
        }
    }

    @Test
    void workersAndProducersOfBothReleasesShareAQueueWithStoredLimitsAndDeferrals() {
        WorkQueue<String> queue = main.queue(
                "shared",
                PayloadCodec.utf8(),
                QueueOptions.defaults().withMaxAttempts(5).withGroupConcurrency(1));
        queue.send("deferred");
        queue.poll().orElseThrow().defer(ofMillis(1));
        String deferred = RELEASES.old().call(baton -> {
            Delivery<String> delivery =
                    open(baton, "shared").poll(ofSeconds(10)).orElseThrow();
            return delivery.payload() + " " + delivery.attempt() + " " + delivery.ack();
        });
        assertThat(deferred).isEqualTo("deferred 1 true");

        // Each handler waits until the other release has had a message, so that neither can take them all.
        Remote<Registration> oldWorker = RELEASES.old()
                .keep(baton -> open(baton, "shared")
                        .work(WorkerOptions.defaults(), delivery -> handleInTurn(baton, "old", "new", delivery)));
        Registration newWorker =
                queue.work(WorkerOptions.defaults(), delivery -> handleInTurn(main, "new", "old", delivery));
        RELEASES.old()
                .run(baton -> IntStream.rangeClosed(1, 50)
                        .forEach(i -> open(baton, "shared").send("" + i)));
        IntStream.rangeClosed(51, 100).forEach(i -> queue.send("" + i));

        Eventually.expect(
                "all are handled",
                () -> main.counter("old").get() + main.counter("new").get() >= 100);
        oldWorker.run(Registration::close);
        newWorker.close();
        assertThat(main.counter("sum").get()).isEqualTo(5050);
        assertThat(queue.stats().ready() + queue.stats().inFlight()).isZero();
        assertThat(queue.throughput(ofMinutes(10)).stream()
                        .mapToLong(Throughput::completed)
                        .sum())
                .as("the throughput, which only the new release counts")
                .isEqualTo(main.counter("new").get());
    }

    private static void handleInTurn(Baton baton, String own, String other, Delivery<String> delivery) {
        baton.counter(own).add(1);
        Eventually.expect(
                "the other release has had a message",
                () -> baton.counter(other).get() > 0);
        baton.counter("sum").add(Long.parseLong(delivery.payload()));
    }

    @Test
    void everyCallOfTheFirstReleaseFailsBeforeItWritesAndNoMessageIsLost() {
        Remote<WorkQueue<String>> old = RELEASES.old()
                .keep(baton -> baton.queue(
                        "jobs", PayloadCodec.utf8(), QueueOptions.defaults().withVisibilityTimeout(ofMillis(1))));
        old.run(queue -> {
            queue.offer(Message.of("dead").withId("dead"));
            queue.poll().orElseThrow().deadLetter("no");
            queue.offer(Message.of("in flight"));
        });
        Remote<Delivery<String>> delivery = old.keep(queue -> queue.poll().orElseThrow());
        old.run(queue -> queue.offer(Message.of("waiting").withId("waiting")));
        WorkQueue<String> queue = open(main, "jobs");
        queue.offer(Message.of("grouped").withGroup("tenant"));
        Map<String, String> before = contents("jobs");

        QUEUE_CALLS.forEach(
                (name, call) -> assertThat(failureOf(old, call)).as(name).contains("WRONGTYPE"));
        DELIVERY_CALLS.forEach(
                (name, call) -> assertThat(failureOf(delivery, call)).as(name).contains("WRONGTYPE"));
        requireRefused(old, each -> each.work(WorkerOptions.defaults(), any -> {}));
        requireRefused(old, each -> each.repeat("pulse", Schedule.fixedRate(ofMillis(10)), Message.of("tick")));
        assertThat(contents("jobs")).isEqualTo(before);

        assertThat(queue.redriveAll()).isOne();
        List<String> payloads = new ArrayList<>();
        for (Optional<Delivery<String>> next = queue.poll(); next.isPresent(); next = queue.poll()) {
            assertThat(next.get().ack()).isTrue();
            payloads.add(next.get().payload());
        }
        assertThat(payloads).containsExactlyInAnyOrder("dead", "in flight", "waiting", "grouped");
    }

    @Test
    void aWorkerThatWaitsWhenItsQueueIsUpgradedGetsNothingAndAWaitingPollOfMainGoesOn() {
        Remote<Registration> worker = RELEASES.old()
                .keep(baton -> open(baton, "busy")
                        .work(
                                WorkerOptions.defaults(),
                                any -> baton.counter("taken").add(1)));
        WorkQueue<String> queue = open(main, "busy");
        var waiting = queue.async().poll(ofMinutes(1));
        Eventually.expect("both wait", () -> jedis.zcard("baton:v1:queue:{busy}:idle") == 2);

        queue.offer(Message.of("grouped").withGroup("tenant"));
        assertThat(waiting.join().orElseThrow().payload()).isEqualTo("grouped");
        worker.run(Registration::close);
        assertThat(main.counter("taken").get()).isZero();
    }

    @Test
    void deletingAnUpgradedQueueLetsTheFirstReleaseUseItsNameAgain() {
        WorkQueue<String> queue = open(main, "again");
        queue.group("tenant").pause();
        queue.delete();
        RELEASES.old().run(baton -> open(baton, "again").send("job"));
        assertThat(queue.poll().map(Delivery::payload)).contains("job");
    }

    /** Starts something that calls by itself, and closes it once the server has refused a call. */
    private void requireRefused(Remote<WorkQueue<String>> queue, Step<WorkQueue<String>, Registration> start) {
        long before = wrongTypeErrors();
        Remote<Registration> started = queue.keep(start);
        Eventually.expect("a call is refused", () -> wrongTypeErrors() > before);
        started.run(Registration::close);
    }

    private long wrongTypeErrors() {
        Matcher count = WRONG_TYPE_ERRORS.matcher(jedis.info("errorstats"));
        return count.find() ? Long.parseLong(count.group(1)) : 0;
    }

    private static <T> String failureOf(Remote<T> target, Step.Action<T> call) {
        return target.call(each -> {
            try {
                call.accept(each);
                return "It succeeded";
            } catch (BatonException e) {
                return e.toString();
            }
        });
    }

    /** Returns a queue's keys and their values, without the receipts, which expire meanwhile. */
    private Map<String, String> contents(String queue) {
        Map<String, String> contents = new TreeMap<>();
        for (String key : jedis.keys("*{" + queue + "}*")) {
            if (!key.contains(":receipt:")) {
                contents.put(key, HexFormat.of().formatHex(jedis.dump(key)));
            }
        }
        return contents;
    }

    private static WorkQueue<String> open(Baton baton, String name) {
        return baton.queue(name, PayloadCodec.utf8());
    }

    private static Map.Entry<String, Step.Action<WorkQueue<String>>> call(
            String name, Step.Action<WorkQueue<String>> call) {
        return Map.entry(name, call);
    }
}
