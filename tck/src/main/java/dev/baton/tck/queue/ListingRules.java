package dev.baton.tck.queue;

import static dev.baton.queue.ListedState.DEAD;
import static dev.baton.queue.ListedState.DELAYED;
import static dev.baton.queue.ListedState.IN_FLIGHT;
import static dev.baton.queue.ListedState.READY;
import static dev.baton.queue.ListedState.RETRYING;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.queue.Delivery;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The rules for looking into a queue, and for acting on the dead letters that are found. */
public final class ListingRules {
    private static final Duration LONG = ofMinutes(10);

    @Rule(
            id = "LIST-1",
            scenario = "O2",
            on = {STANDALONE, CLUSTER},
            text =
                    "Each message, with a group or without, is listed under its one state. Retries are apart from delays, and a message in flight has its worker and its start.")
    public void byState(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), LONG);
        Delivery<String> stuck = take(queue, Message.of("stuck"));
        take(queue(stage.client(), LONG), Message.of("elsewhere").withGroup("ann"));
        take(queue, Message.of("retrying")).retryAfter(LONG, "failed");
        take(queue, Message.of("grouped retry").withGroup("bob")).retryAfter(LONG, "failed");
        take(queue, Message.of("dead")).deadLetter("broken");
        take(queue(stage.client(), ofMillis(1)), Message.of("timed out"));
        queue.offerAll(List.of(
                Message.of("grouped").withGroup("cat"),
                Message.of("ready"),
                Message.of("urgent").withPriority(9),
                Message.of("expired").withTimeToLive(ofMillis(1)),
                Message.of("grouped delay").withGroup("cat").withDelay(LONG),
                Message.of("delayed").withDelay(LONG)));
        stage.pass(ofMillis(10));
        stuck.extend(ofHours(1));

        assertThat(payloads(queue, READY, 2)).containsExactly("timed out", "urgent", "ready", "grouped");
        assertThat(payloads(queue, DELAYED, 1)).containsExactly("delayed", "grouped delay");
        assertThat(payloads(queue, RETRYING, 1)).containsExactly("retrying", "grouped retry");
        assertThat(payloads(queue, DEAD, 1)).containsExactly("dead");
        Page<QueuedMessage<String>> inFlight = queue.list(IN_FLIGHT, 2);
        assertThat(inFlight.next()).isEmpty();
        assertThat(inFlight.items()).extracting(QueuedMessage::payload).containsExactly("elsewhere", "stuck");
        assertThat(inFlight.items()).map(each -> each.worker().orElseThrow()).doesNotHaveDuplicates();
        assertThat(inFlight.items().get(1))
                .returns(stuck.worker(), QueuedMessage::worker)
                .returns(Optional.of(stuck.deliveredAt()), QueuedMessage::startedAt);
        assertThat(queue.list(READY, 9).items()).allMatch(each -> each.worker().isEmpty());
    }

    @Rule(
            id = "LIST-2",
            scenario = "O3",
            on = {STANDALONE, CLUSTER},
            text =
                    "A cursor skips and repeats nothing while messages are removed, even among many that are due together. One from another list is refused.")
    public void cursors(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), LONG);
        Instant due = Instant.now().plus(ofDays(1));
        List<String> ids = queue
                .offerAll(IntStream.range(0, 300)
                        .mapToObj(i ->
                                i < 280 ? Message.of("job") : Message.of("job").withGroup("g" + i % 3))
                        .map(message -> message.withDueTime(due))
                        .toList())
                .stream()
                .map(sent -> sent.id().orElseThrow())
                .toList();
        take(queue, Message.of("behind them all").withPriority(0)).retryAfter(LONG, "failed");
        assertThat(queue.list(RETRYING, 9).items()).hasSize(1);

        Page<QueuedMessage<String>> page = queue.list(DELAYED, 41);
        String cursor = page.next().orElseThrow();
        List<String> expected = new ArrayList<>(ids);
        // The first that has not been listed goes too.
        queue.cancel(expected.remove(41));
        List<String> listed = new ArrayList<>();
        while (true) {
            page.items().forEach(each -> listed.add(each.id()));
            queue.cancel(page.items().get(0).id());
            queue.cancel(listed.get(listed.size() - 1));
            if (page.next().isEmpty()) {
                break;
            }
            page = outcome(queue.async().list(DELAYED, page.next().get(), 41));
        }
        assertThat(listed).isEqualTo(expected);

        assertThatIllegalArgumentException().isThrownBy(() -> queue.list(READY, cursor, 9));
        assertThatIllegalArgumentException().isThrownBy(() -> queue.list(DELAYED, cursor + "x", 9));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> QueueRules.queue(stage.client(), "other", LONG).list(DELAYED, cursor, 9));
    }

    @Rule(
            id = "LIST-3",
            scenario = "O9",
            text = "A page that is cut by its size has a cursor, which leads to the rest.")
    public void largeMessages(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), LONG);
        kill(queue, 40, i -> i + "x".repeat(20_000));

        assertThat(queue.list(DEAD, 20).items()).hasSizeLessThan(20);
        assertThat(payloads(queue, DEAD, 20)).hasSize(40).doesNotHaveDuplicates();
        assertThat(queue.deadLetters(0, 20)).hasSize(20);
        assertThat(queue.deadLetters(20, 21)).hasSize(20);
    }

    @Rule(
            id = "LIST-4",
            scenario = "J8",
            text =
                    "The dead letter of a handler that threw has the exception's causes and stack, within a bound. A message that waits for a retry keeps only the reason.")
    public void stacks(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue(
                        "jobs",
                        PayloadCodec.utf8(),
                        QueueOptions.defaults().withMaxAttempts(2).withBackoff(LONG, LONG));
        String id = queue.send("job");
        stage.closing(queue.work(WorkerOptions.defaults(), delivery -> {
            throw new IllegalStateException("not saved", new IOException("disk full" + "!".repeat(50_000)));
        }));
        stage.await("it waits for a retry", () -> !payloads(queue, RETRYING, 1).isEmpty());
        Optional<String> reason = Optional.of("java.lang.IllegalStateException: not saved");
        assertThat(queue.find(id).orElseThrow())
                .returns(reason, QueuedMessage::lastError)
                .returns(Optional.empty(), QueuedMessage::lastStackTrace);

        queue.reschedule(id, Duration.ZERO);
        stage.await("it is a dead letter", () -> queue.stats().dead() == 1);
        QueuedMessage<String> dead = queue.find(id).orElseThrow();
        assertThat(dead.lastError()).isEqualTo(reason);
        assertThat(dead.lastStackTrace().orElseThrow())
                .contains(ListingRules.class.getName(), "Caused by: java.io.IOException: disk full")
                .hasSizeLessThanOrEqualTo(8000);
    }

    @Rule(
            id = "LIST-5",
            scenario = "O3",
            on = {STANDALONE, CLUSTER},
            text =
                    "A filter redrives or purges all the dead letters that pass it, and no other. One that has been redriven since the filter saw it is left alone, even if it has died again.")
    public void filters(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), LONG);
        kill(queue, 240, i -> i % 2 == 0 ? "timeout" : "invalid");
        assertThat(queue.redriveIf(dead -> dead.payload().equals("timeout"))).isEqualTo(120);
        assertThat(payloads(queue, READY, 250)).hasSize(120).containsOnly("timeout");
        assertThat(outcome(queue.async().purgeDeadLettersIf(dead -> false))).isZero();

        List<QueuedMessage<String>> oldest = queue.list(DEAD, 2).items();
        queue.pollBatch(250, Duration.ZERO);
        long purged = queue.purgeDeadLettersIf(dead -> {
            if (dead.id().equals(oldest.get(0).id())) {
                queue.redrive(dead.id());
                queue.poll().orElseThrow().deadLetter("another cause");
                queue.redrive(oldest.get(1).id());
            }
            return true;
        });
        assertThat(purged).isEqualTo(118);
        assertThat(queue.stats()).returns(1L, QueueStats::dead).returns(1L, QueueStats::ready);
    }

    private static void kill(WorkQueue<String> queue, int count, IntFunction<String> payload) {
        queue.offerAll(
                IntStream.range(0, count).mapToObj(payload).map(Message::of).toList());
        for (int left = count; left > 0; ) {
            List<Delivery<String>> some = queue.pollBatch(left, Duration.ZERO);
            assertThat(many(some.size(), i -> some.get(i).async().deadLetter("failed")))
                    .containsOnly(true);
            left -= some.size();
        }
    }

    private static List<String> payloads(WorkQueue<String> queue, ListedState state, int pageSize) {
        Page<QueuedMessage<String>> page = queue.list(state, pageSize);
        List<String> payloads = new ArrayList<>(page.map(QueuedMessage::payload).items());
        while (page.next().isPresent()) {
            page = queue.list(state, page.next().get(), pageSize);
            payloads.addAll(page.map(QueuedMessage::payload).items());
        }
        return payloads;
    }

    private static Delivery<String> take(WorkQueue<String> queue, Message<String> message) {
        queue.offer(message);
        return queue.poll().orElseThrow();
    }

    private static WorkQueue<String> queue(Baton client, Duration visibility) {
        return QueueRules.queue(client, "jobs", visibility);
    }
}
