package dev.baton.tck.queue;

import static dev.baton.queue.WorkQueue.Outcome.APPLIED;
import static dev.baton.queue.WorkQueue.Outcome.NOT_FOUND;
import static dev.baton.queue.WorkQueue.Outcome.WRONG_STATE;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.queue.GroupedJobs.LONG;
import static dev.baton.tck.queue.GroupedJobs.USUAL;
import static dev.baton.tck.queue.GroupedJobs.drain;
import static dev.baton.tck.queue.GroupedJobs.job;
import static dev.baton.tck.queue.GroupedJobs.open;
import static dev.baton.tck.queue.GroupedJobs.send;
import static dev.baton.tck.queue.GroupedJobs.take;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Page;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The rules for what an operator asks of a queue: its throughput and lag, and changes to messages that they have seen. */
public final class OperatingRules {
    @Rule(
            id = "LIST-6",
            on = {STANDALONE, CLUSTER},
            text =
                    "Throughput counts each acknowledgement and each failed attempt of any consumer once, and nothing else. Deleting the queue clears it.")
    public void throughput(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        send(queue, "a1", "b1", "c1", "d1", "e1");
        Delivery<String> done = take(queue, "a1");
        done.ack();
        take(queue, "b1").retryAfter(LONG, "failed");
        take(queue, "c1").deadLetter("broken");
        take(queue, "d1").defer(LONG);
        queue.cancel("e1");
        queue.send("times out");
        Delivery<String> stale = take(open(stage.client(), USUAL.withVisibilityTimeout(ofMillis(1))), "times out");
        stage.pass(ofMillis(10));
        take(queue, "times out");
        assertThat(stale.ack()).isFalse();
        assertThat(total(queue, LONG, Throughput::completed)).isEqualTo(1);
        assertThat(total(queue, LONG, Throughput::failed)).isEqualTo(3);

        queue.offerAll(Collections.nCopies(20, Message.of("job")));
        stage.closing(open(stage.client(), USUAL).work(WorkerOptions.defaults().withConcurrency(3), delivery -> {}));
        stage.await(
                "all are done",
                () -> queue.stats().ready() == 0 && queue.stats().inFlight() == 1);
        assertThat(total(queue, LONG, Throughput::completed)).isEqualTo(21);

        queue.delete();
        assertThat(outcome(queue.async().throughput(ofHours(1)))).hasSize(361).allMatch(each -> each.completed() == 0);
        assertThatIllegalArgumentException().isThrownBy(() -> queue.throughput(ofMinutes(61)));
    }

    @Rule(
            id = "LIST-7",
            needs = MOVABLE_CLOCK,
            text =
                    "Throughput is counted in the ten seconds in which it happened, and is kept for an hour and no longer.")
    public void intervals(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        send(queue, "a1", "a2", "a3");
        Delivery<String> first = take(queue, "a1");
        first.ack();
        stage.pass(ofMinutes(59));
        take(queue, "a2").ack();
        assertThat(queue.throughput(ofHours(1)))
                .filteredOn(each -> each.completed() > 0)
                .hasSize(2)
                .first()
                .satisfies(each -> {
                    assertThat(each.end())
                            .isEqualTo(each.start().plusSeconds(10))
                            .isAfter(first.deliveredAt());
                    assertThat(each.start()).isBefore(first.deliveredAt().plusSeconds(10));
                });
        assertThat(total(queue, ofMinutes(1), Throughput::completed)).isEqualTo(1);

        stage.pass(ofMinutes(2));
        take(queue, "a3").ack();
        assertThat(total(queue, ofHours(1), Throughput::completed)).isEqualTo(2);
        stage.pass(ofMinutes(61));
        assertThat(stage.keys().keySet()).noneMatch(key -> key.endsWith(":throughput"));
    }

    @Rule(
            id = "LIST-8",
            on = {STANDALONE, CLUSTER},
            text =
                    "Running a message now makes a delayed or retrying one due. One that is due already keeps its place.")
    public void runNow(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        send(queue, "a1", "a2", "a3");
        take(queue, "a1").retryAfter(LONG, "failed");
        queue.offer(job("a4").withDelay(LONG));
        stage.pass(ofMillis(5));

        assertThat(queue.runNow("a2")).isEqualTo(WRONG_STATE);
        assertThat(queue.runNow("a1")).isEqualTo(APPLIED);
        assertThat(outcome(queue.async().runNow("a4"))).isEqualTo(APPLIED);
        assertThat(queue.runNow("a5")).isEqualTo(NOT_FOUND);
        assertThat(queue.find("a1").orElseThrow().attempt()).isEqualTo(1);
        take(queue, "a2");
        assertThat(queue.runNow("a2")).isEqualTo(WRONG_STATE);
        assertThat(drain(queue)).containsExactly("a3", "a1", "a4");
    }

    @Rule(
            id = "LIST-9",
            scenario = "O3",
            on = {STANDALONE, CLUSTER},
            text =
                    "Dead letters that were read are redriven or purged only if they have been dead ever since. Each says when it died.")
    public void chosenDeadLetters(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        Instant began = queue.stats().readAt();
        for (String id : List.of("a1", "b1", "c1", "d1", "e1")) {
            send(queue, id);
            take(queue, id).deadLetter("broken");
        }
        List<QueuedMessage<String>> seen = queue.list(ListedState.DEAD, 9).items();
        assertThat(seen.get(0).diedAt())
                .isEqualTo(queue.find("a1").orElseThrow().diedAt());
        assertThat(seen.get(0).diedAt().orElseThrow())
                .isBetween(began, queue.stats().readAt());

        queue.redrive("a1");
        take(queue, "a1").deadLetter("another cause");
        queue.cancel("b1");
        send(queue, "b1");
        take(queue, "b1").deadLetter("another message");
        queue.redrive("c1");
        assertThat(queue.purgeEach(List.of(seen.get(0), seen.get(1), seen.get(2), seen.get(3), seen.get(3))))
                .isEqualTo(1);
        assertThat(outcome(queue.async().redriveEach(seen))).isEqualTo(1);
        assertThat(queue.redriveEach(List.of())).isZero();
        assertThat(queue.list(ListedState.DEAD, 9).items())
                .map(QueuedMessage::id)
                .containsExactly("a1", "b1");

        QueuedMessage<String> ready = queue.find("c1").orElseThrow();
        assertThat(ready.diedAt()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> queue.purgeEach(List.of(ready)));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> QueueRules.queue(stage.client(), "other", LONG).redriveEach(seen));
    }

    @Rule(
            id = "LIST-10",
            on = {STANDALONE, CLUSTER},
            text = "A queue's lag leaves out its paused groups, however many of their messages are older.")
    public void lag(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        queue.offerAll(IntStream.range(0, 60)
                .mapToObj(i -> job("ab".charAt(i % 2) + "-" + i))
                .toList());
        queue.group("a").pause();
        queue.group("b").pause();
        stage.pass(ofMillis(5));
        assertThat(queue.stats()).returns(60L, QueueStats::ready).returns(Duration.ZERO, QueueStats::lag);

        for (String id : List.of("c1", "d1", "e1", "f1", "g1", "a-last")) {
            send(queue, id);
            stage.pass(ofMillis(3));
        }
        for (String id : List.of("c1", "d1", "e1", "f1", "g1")) {
            assertLagIsOf(queue, id);
            queue.group(id.substring(0, 1)).pause();
        }
        assertThat(queue.stats().lag()).isZero();
        queue.offerAll(List.of(job("h1"), job("h2").withPriority(9).withDelay(LONG)));
        stage.pass(ofMillis(3));
        assertLagIsOf(queue, "h1");
        queue.group("b").resume();
        assertLagIsOf(queue, "b-1");
    }

    @Rule(
            id = "LIST-11",
            on = {STANDALONE, CLUSTER},
            text = "The sealed batches are listed by name with their counts. A cursor skips none when others finish.")
    public void sealedBatches(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        assertThat(queue.sealedBatches(9).items()).isEmpty();
        for (String name : List.of("b", "\u00e9", "B", "ba", "open")) {
            queue.batch(name).open(Message.of("follow-up"), LONG);
            queue.offer(Message.of("member").withId(name).withBatch(name).withResultKeptFor(LONG));
        }
        List.of("b", "\u00e9", "B", "ba").forEach(name -> queue.batch(name).seal());

        Page<BatchStatus> first = queue.sealedBatches(2);
        assertThat(first.items())
                .allMatch(batch -> batch.pending() == 1)
                .map(BatchStatus::name)
                .containsExactly("B", "b");
        queue.cancel("b");
        Page<BatchStatus> second =
                outcome(queue.async().sealedBatches(first.next().orElseThrow(), 2));
        assertThat(second.items()).map(BatchStatus::name).containsExactly("ba", "\u00e9");
        assertThat(second.next()).isEmpty();
        assertThat(queue.sealedBatches("B", 1).items()).map(BatchStatus::name).containsExactly("ba");
    }

    @Rule(
            id = "LIST-12",
            needs = MOVABLE_CLOCK,
            text =
                    "A message that was found dead just after it expired can be redriven or purged as read, unless it has been redriven since.")
    public void justExpired(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        List<String> ids = List.of("a1", "b1", "c1");
        for (String id : ids) {
            queue.offer(job(id).withTimeToLive(ofMinutes(10)));
            take(queue, id).retryAfter(ofMinutes(5), "failed");
        }
        stage.pass(ofMinutes(11));
        List<QueuedMessage<String>> found =
                ids.stream().map(id -> queue.find(id).orElseThrow()).toList();
        assertThat(found).allMatch(dead -> dead.diedAt().isEmpty());

        assertThat(queue.redriveEach(found.subList(0, 1))).isOne();
        take(queue, "a1").deadLetter("another cause");
        assertThat(queue.purgeEach(found)).isEqualTo(2);
        assertThat(queue.deadLetters(0, 9)).map(QueuedMessage::id).containsExactly("a1");
    }

    private static void assertLagIsOf(WorkQueue<String> queue, String id) {
        QueueStats stats = queue.stats();
        assertThat(stats.readAt().truncatedTo(MILLIS).minus(stats.lag()))
                .isEqualTo(queue.find(id).orElseThrow().dueAt());
    }

    private static long total(WorkQueue<String> queue, Duration period, ToLongFunction<Throughput> count) {
        return queue.throughput(period).stream().mapToLong(count).sum();
    }
}
