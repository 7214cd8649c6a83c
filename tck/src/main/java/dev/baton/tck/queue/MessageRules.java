package dev.baton.tck.queue;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.queue.QueueRules.queue;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.history.Operation;
import dev.baton.tck.history.Property;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for a message's options, its retries and death, and managing a queue. */
public final class MessageRules {
    private static final Duration LONG = ofMinutes(10);
    private static final Duration PATIENCE = ofSeconds(10);

    @Rule(
            id = "QUEUE-11",
            on = {STANDALONE, CLUSTER},
            text =
                    "Offers with ids, priorities and a capacity, cancels, reschedules, pauses and reads are linearizable, with or without faults. So are polls without faults.")
    public void linearizable(Stage stage) {
        Property.calm(stage)
                .<Operation<QueueModel>, Operation<QueueModel>>check(
                        QueueModel.operations(true),
                        (name, history) -> Operation.trial("polled-" + name, history, QueueModel.EMPTY));
        Operation.requireLinearizable(stage, QueueModel.EMPTY, List.of(QueueModel.STATS), QueueModel.operations(false));
    }

    @Rule(
            id = "QUEUE-12",
            text =
                    "A batch is delivered by priority, then by due time, then in order, with its headers. A message past its time to live is not.")
    public void options(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        queue.offerAll(List.of(
                Message.of("low").withPriority(0),
                Message.of("first").withHeader("trace: é", "1 2\n"),
                Message.of("second"),
                Message.of("stale").withTimeToLive(ofMillis(1)),
                Message.of("overdue").withDueTime(Instant.parse("2020-01-01T00:00:00Z")),
                Message.of("later").withPriority(9).withDelay(LONG),
                Message.of("urgent").withPriority(9)));
        stage.pass(ofMillis(10));
        List<Delivery<String>> batch = queue.pollBatch(10, Duration.ZERO);
        assertThat(batch).extracting(Delivery::payload).containsExactly("urgent", "overdue", "first", "second", "low");
        assertThat(batch.get(2).headers()).isEqualTo(Map.of("trace: é", "1 2\n"));
        assertThat(queue.stats())
                .returns(1L, QueueStats::delayed)
                .returns(0L, QueueStats::ready)
                .returns(5L, QueueStats::inFlight);
    }

    @Rule(
            id = "QUEUE-13",
            text =
                    "A retry comes after its back-off, an extension keeps a message hidden, and a stale delivery can do nothing.")
    public void retries(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue(
                        "jobs",
                        PayloadCodec.utf8(),
                        QueueOptions.defaults()
                                .withVisibilityTimeout(ofMillis(100))
                                .withBackoff(ofMillis(300), LONG));
        String id = queue.send("job");
        Delivery<String> first = queue.poll().orElseThrow();
        long start = stage.nanoTime();
        assertThat(first.retry("busy")).isTrue();
        Delivery<String> second = queue.poll(PATIENCE).orElseThrow();
        assertThat(ofNanos(stage.nanoTime() - start)).isGreaterThan(ofMillis(148));
        assertThat(second).returns(2, Delivery::attempt).returns(Optional.of("busy"), Delivery::lastError);
        assertThat(List.of(first.ack(), first.extend(LONG), first.deadLetter("late")))
                .containsOnly(false);
        assertThat(second.extend(LONG)).isTrue();
        assertThat(queue.poll(ofMillis(200))).isEmpty();
        assertThat(second.retryAfter(LONG, "again")).isTrue();
        assertThat(queue.find(id).map(QueuedMessage::state)).contains(QueuedMessage.State.DELAYED);
    }

    @Rule(
            id = "QUEUE-14",
            on = {STANDALONE, CLUSTER},
            text =
                    "After its last attempt a message is a dead letter, even if its consumers never answer. Dead letters can be paged, redriven and purged.")
    public void deadLetters(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue(
                        "jobs",
                        PayloadCodec.utf8(),
                        QueueOptions.defaults()
                                .withVisibilityTimeout(ofMillis(30))
                                .withMaxAttempts(2));
        String poison = queue.send("poison");
        assertThat(Stream.generate(() -> queue.poll(PATIENCE).orElseThrow().attempt())
                        .limit(2))
                .containsExactly(1, 2);
        assertThat(queue.poll(ofMillis(100))).isEmpty();
        WorkQueue<String> strict = stage.client()
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withMaxAttempts(1));
        strict.storeLimits();
        strict.offerAll(Collections.nCopies(250, Message.of("job")));
        List<Delivery<String>> batch = strict.pollBatch(250, PATIENCE);
        assertThat(many(250, i -> batch.get(i).async().retry("failed"))).containsOnly(true);
        assertThat(queue.deadLetters(0, 1)).extracting(QueuedMessage::id).containsExactly(poison);
        assertThat(queue.deadLetters(241, 250))
                .hasSize(10)
                .allMatch(dead -> dead.lastError().equals(Optional.of("failed")));
        assertThat(queue.redrive(poison)).isEqualTo(WorkQueue.Outcome.APPLIED);
        assertThat(strict.poll().orElseThrow())
                .returns(1, Delivery::attempt)
                .returns(true, delivery -> delivery.deadLetter("no"));
        assertThat(queue.redriveAll()).isEqualTo(251);
        strict.poll().orElseThrow().deadLetter("no");
        assertThat(queue.purgeDeadLetters()).isOne();
        assertThat(queue.stats()).returns(250L, QueueStats::ready).returns(0L, QueueStats::dead);
        queue.delete();
        requireKeysExpire(stage, ofMinutes(2));
    }

    @Rule(
            id = "QUEUE-15",
            scenario = "Q5 Q6",
            needs = {OWN_SERVER},
            text =
                    "A cancel and a poll take as many commands with a great backlog as with a small one, and an urgent message comes next. In the long run the backlog is a million.")
    public void backlog(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        List<Long> commands = new ArrayList<>();
        for (int batches : new int[] {1, 1, stage.full() ? 4000 : 40}) {
            for (int i = 0; i < batches; i++) {
                queue.offerAll(Collections.nCopies(250, Message.of("job")));
            }
            String id = queue.sendAfter("doomed", LONG);
            queue.offer(Message.of("urgent").withPriority(9));
            stage.command("CONFIG", "RESETSTAT");
            assertThat(queue.cancel(id)).isEqualTo(WorkQueue.Outcome.APPLIED);
            assertThat(queue.poll().map(Delivery::payload)).contains("urgent");
            commands.add(Pattern.compile("cmdstat_[hz](?!ello)\\w+:calls=(\\d+)")
                    .matcher(stage.server().text("INFO", "commandstats"))
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)))
                    .sum());
        }
        assertThat(commands.get(2)).isPositive().isEqualTo(commands.get(1));
    }

    @Rule(id = "QUEUE-16", text = "An idle consumer makes about one call a second.")
    public void idle(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(link.client(), "jobs", LONG);
        queue.poll(ofMillis(10));
        long calls = link.calls();
        long start = stage.nanoTime();
        assertThat(queue.poll(ofSeconds(2))).isEmpty();
        assertThat(link.calls() - calls)
                .isLessThanOrEqualTo(ofNanos(stage.nanoTime() - start).toSeconds() + 3);
    }

    @Rule(
            id = "QUEUE-17",
            text =
                    "While consumers vanish and replies are dropped, no message is lost or delivered after its acknowledgement, and no key is left for good. In the long run there are 100,000.")
    public void churn(Stage stage) {
        int rounds = stage.full() ? 100 : 2;
        Link link = stage.link();
        WorkQueue<String> queue = queue(link.client(), "jobs", ofMillis(500));
        Set<String> acknowledged = new HashSet<>();
        for (int round = 0; acknowledged.size() < rounds * 1000; round++) {
            if (round < rounds) {
                link.dropReply(Aim.script("queue/send"));
                queue.offerAll(IntStream.range(round * 1000, round * 1000 + 1000)
                        .mapToObj(i -> Message.of("m" + i))
                        .toList());
                try (Baton doomed = stage.client()) {
                    queue(doomed, "jobs", ofMillis(200)).pollBatch(100, PATIENCE);
                }
                link.dropReply(Aim.script("queue/claim"));
                link.dropReply(Aim.script("queue/settle"));
            }
            List<Delivery<String>> batch = queue.pollBatch(250, PATIENCE);
            assertThat(batch)
                    .as("the messages that are left")
                    .isNotEmpty()
                    .noneMatch(delivery -> acknowledged.contains(delivery.payload()));
            many(
                            batch.size(),
                            i -> batch.get(i)
                                    .async()
                                    .ack()
                                    .thenApply(acked -> acked ? batch.get(i).payload() : ""))
                    .stream()
                    .filter(payload -> !payload.isEmpty())
                    .forEach(acknowledged::add);
        }
        // Only the throughput stays for longer.
        assertThat(Maps.filterKeys(stage.keys(), key -> !key.endsWith(":throughput"))
                        .values())
                .allMatch(left -> left <= ofMinutes(2).toMillis());
        requireKeysExpire(stage, ofMinutes(61));
    }

    @Rule(
            id = "QUEUE-18",
            text =
                    "A time to live counts from when a rescheduled message first falls due, and a poll gets past expired messages many at a time.")
    public void timeToLive(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(link.client(), "jobs", LONG);
        queue.offerAll(Collections.nCopies(400, Message.of("stale").withTimeToLive(ofMillis(1))));
        stage.pass(ofMillis(10));
        queue.send("fresh");
        long calls = link.calls();
        assertThat(queue.poll().map(Delivery::payload)).contains("fresh");
        assertThat(link.calls() - calls).isLessThan(10);

        queue.offer(Message.of("back").withId("back").withTimeToLive(LONG));
        queue.reschedule("back", LONG.multipliedBy(9));
        queue.reschedule("back", Duration.ZERO);
        stage.pass(ofMillis(2));
        assertThat(queue.poll().map(Delivery::payload)).contains("back");

        queue.offer(Message.of("moved").withId("moved").withDelay(LONG).withTimeToLive(LONG));
        Duration later = stage.simulated() ? LONG.multipliedBy(3) : Duration.ZERO;
        queue.reschedule("moved", later);
        stage.pass(later.plusMillis(2));
        assertThat(queue.pollBatch(9, Duration.ZERO))
                .extracting(Delivery::payload)
                .contains("moved");
    }
}
