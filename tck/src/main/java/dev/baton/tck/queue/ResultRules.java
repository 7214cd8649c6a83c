package dev.baton.tck.queue;

import static dev.baton.queue.DuplicatePolicy.REPLACE;
import static dev.baton.queue.DuplicatePolicy.RUN_AGAIN;
import static dev.baton.queue.MessageStatus.State.CANCELLED;
import static dev.baton.queue.MessageStatus.State.DIED;
import static dev.baton.queue.MessageStatus.State.EXPIRED;
import static dev.baton.queue.MessageStatus.State.PENDING;
import static dev.baton.queue.MessageStatus.State.SUCCEEDED;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.PUB_SUB;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The rules for a message's progress and result. */
public final class ResultRules {
    private static final Duration LONG = ofMinutes(10);

    @Rule(
            id = "RESULT-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Any client can read the progress and the result of a message whose sender asked for them. A stale delivery can leave neither, and nothing is kept of other messages.")
    public void reads(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        WorkQueue<String> reader = queue(stage.client());
        String id = queue.offer(Message.of("job").withResultKeptFor(LONG)).id().orElseThrow();
        assertThat(reader.status(id).orElseThrow())
                .returns(PENDING, MessageStatus::state)
                .returns(Optional.empty(), MessageStatus::progress);

        Delivery<String> stale = queue.poll().orElseThrow();
        stale.retryAfter(Duration.ZERO, "failed");
        Delivery<String> delivery = queue.poll().orElseThrow();
        assertThat(delivery.reportProgress(40, "page 2: süß")).isTrue();
        assertThat(stale.reportProgress(90, "stale")).isFalse();
        assertThat(stale.ackWith("stale")).isFalse();
        assertThat(reader.status(id).flatMap(MessageStatus::progress).orElseThrow())
                .returns(40, MessageStatus.Progress::percent)
                .returns("page 2: süß", MessageStatus.Progress::note);

        byte[] result = {0, -1, ' ', '\n', 30};
        assertThat(delivery.ackWith(result, PayloadCodec.bytes())).isTrue();
        MessageStatus done = reader.status(id).orElseThrow();
        assertThat(done.state()).isEqualTo(SUCCEEDED);
        assertThat(done.result(PayloadCodec.bytes()).orElseThrow()).isEqualTo(result);
        assertThat(done.endedAt().orElseThrow()).isAfterOrEqualTo(delivery.deliveredAt());

        String plain = queue.send("plain");
        Delivery<String> unasked = queue.poll().orElseThrow();
        assertThat(reader.status(plain)).isEmpty();
        assertThat(unasked.reportProgress(1, "")).isFalse();
        assertThat(unasked.ackWith("unread")).isTrue();
        assertThat(reader.awaitResult(plain, LONG)).isEmpty();
    }

    @Rule(
            id = "RESULT-2",
            on = {STANDALONE, CLUSTER},
            text =
                    "A waiter learns that its message has succeeded, died, expired or been cancelled, though nobody polls the queue. When its wait is over it gets the pending status.")
    public void everyEnding(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        WorkQueue<String> sender = queue(stage.client());
        sender.offerAll(
                List.of(marked("done"), marked("dead"), marked("cancelled").withDelay(LONG)));
        List<Delivery<String>> deliveries = queue.pollBatch(2, Duration.ZERO);
        sender.offer(marked("expired").withTimeToLive(ofMillis(100)));
        var waiters = Stream.of("done", "dead", "cancelled", "expired")
                .map(id -> sender.async().awaitResult(id, LONG))
                .toList();
        assertThat(sender.awaitResult("done", ofMillis(20)).map(MessageStatus::state))
                .contains(PENDING);

        deliveries.get(0).ackWith("");
        deliveries.get(1).deadLetter(new IOException("disk full"));
        queue.cancel("cancelled");
        assertThat(outcomes(waiters))
                .map(Optional::orElseThrow)
                .extracting(MessageStatus::state, MessageStatus::result, MessageStatus::error)
                .containsExactly(
                        tuple(SUCCEEDED, Optional.of(""), Optional.empty()),
                        tuple(DIED, Optional.empty(), Optional.of("java.io.IOException: disk full")),
                        tuple(CANCELLED, Optional.empty(), Optional.empty()),
                        tuple(EXPIRED, Optional.empty(), Optional.empty()));

        queue.redrive("dead");
        assertThat(sender.status("dead").map(MessageStatus::state)).contains(PENDING);
        queue.poll().orElseThrow().deadLetter("again");
        queue.purgeDeadLetters();
        assertThat(sender.status("dead").flatMap(MessageStatus::error)).contains("again");
    }

    @Rule(
            id = "RESULT-3",
            needs = PUB_SUB,
            text =
                    "A waiter is told when its message ends, and does not have to ask. If that word is lost, it finds out.")
    public void isTold(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(stage.client());
        WorkQueue<String> sender = queue(link.client());
        stage.await("the sender listens", () -> link.subscriptions() > 0);

        // A waiter that is not told takes most of a second each time.
        int rounds = 10;
        long start = stage.nanoTime();
        for (int i = 0; i < rounds; i++) {
            assertThat(awaitOne(queue, sender, "a {b} " + i)).contains("done");
        }
        assertThat(ofNanos(stage.nanoTime() - start)).isLessThan(ofMillis(700).multipliedBy(rounds));

        Fault loss = link.loseMessages();
        assertThat(awaitOne(queue, sender, "unheard")).contains("done");
        loss.awaitStruck();
    }

    @Rule(
            id = "RESULT-4",
            needs = MOVABLE_CLOCK,
            text =
                    "A result is kept for its time from when its message ends, and no longer. Later results clear it away, and its keys expire.")
    public void isBounded(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        queue.offerAll(List.of(marked("brief"), marked("lasting").withResultKeptFor(ofHours(3))));
        stage.pass(ofHours(1));
        queue.pollBatch(2, Duration.ZERO).forEach(delivery -> delivery.ackWith("done"));
        queue.offer(marked("expired").withTimeToLive(ofMillis(1)));
        stage.pass(LONG.minusSeconds(30));
        assertThat(queue.status("brief")).isPresent();

        stage.pass(ofMinutes(1));
        assertThat(queue.status("brief")).isEmpty();
        assertThat(queue.status("expired")).isEmpty();
        queue.offer(marked("later"));
        queue.poll().orElseThrow().ack();
        assertThat(stage.command("HLEN", stage.prefix() + ":v1:queue:{jobs}:kept"))
                .isEqualTo(2L);
        assertThat(queue.status("lasting").flatMap(MessageStatus::result)).contains("done");
        stage.pass(ofHours(3));
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains(":kept"));
    }

    @Rule(
            id = "RESULT-5",
            text =
                    "A result survives a lost reply, and a late copy of a report does not undo a newer one. An id's status is that of its latest message.")
    public void isLatest(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(link.client());
        queue.offer(marked("page"));
        Delivery<String> first = queue.poll().orElseThrow();
        Fault copy = link.copyRequest(Aim.script("queue/progress"));
        first.reportProgress(10, "");
        first.reportProgress(20, "");
        copy.release();
        assertThat(queue.status("page").flatMap(MessageStatus::progress).map(MessageStatus.Progress::percent))
                .contains(20);

        queue.offer(marked("page").withDuplicatePolicy(RUN_AGAIN));
        assertThat(first.ackWith("first")).isTrue();
        assertThat(queue.status("page").map(MessageStatus::state)).contains(PENDING);
        Delivery<String> second = queue.poll().orElseThrow();
        link.dropReply(Aim.script("queue/settle"));
        assertThat(second.ackWith("second")).isTrue();
        assertThat(queue.status("page").flatMap(MessageStatus::result)).contains("second");
    }

    @Rule(
            id = "RESULT-6",
            needs = OWN_SERVER,
            text =
                    "When memory is full, handlers still report progress and leave results, a batch finishes, and a waiter is answered. A send that would replace a message is refused.")
    public void memoryFull(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        MessageBatch<String> batch = queue.batch("import");
        batch.open(Message.of("follow-up"));
        queue.offerAll(List.of(marked("good").withBatch("import"), marked("bad").withBatch("import")));
        batch.seal();
        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);

        assertThatThrownBy(() -> queue.offer(marked("good").withDuplicatePolicy(REPLACE)))
                .isInstanceOf(BatonException.class);
        assertThat(queue.awaitResult("good", ofMillis(1)).map(MessageStatus::state))
                .contains(PENDING);
        List<Delivery<String>> members = queue.pollBatch(2, Duration.ZERO);
        members.get(1).deadLetter("broken");
        assertThat(queue.redriveIf(dead -> true)).isOne();
        assertThat(members.get(0).reportProgress(50, "")).isTrue();
        assertThat(members.get(0).ackWith("done")).isTrue();
        queue.poll().orElseThrow().ack();
        assertThat(queue.status("good").flatMap(MessageStatus::result)).contains("done");
        assertThat(queue.poll().flatMap(Delivery::finishedBatch).map(BatchStatus::succeeded))
                .contains(2L);
    }

    private static Optional<String> awaitOne(WorkQueue<String> queue, WorkQueue<String> sender, String id) {
        sender.offer(marked(id));
        CompletableFuture<Optional<MessageStatus>> waiter = sender.async().awaitResult(id, LONG);
        assertThat(sender.awaitResult(id, ofMillis(1)).map(MessageStatus::state))
                .contains(PENDING);
        queue.poll().orElseThrow().ackWith("done");
        return outcome(waiter).flatMap(MessageStatus::result);
    }

    private static Message<String> marked(String id) {
        return Message.of(id).withId(id).withResultKeptFor(LONG);
    }

    private static WorkQueue<String> queue(Baton client) {
        return QueueRules.queue(client, "jobs", LONG);
    }
}
