package dev.baton.tck.queue;

import static dev.baton.queue.DuplicatePolicy.REPLACE;
import static dev.baton.queue.DuplicatePolicy.RUN_AGAIN;
import static dev.baton.queue.SendResult.Outcome.BATCH_CLOSED;
import static dev.baton.queue.SendResult.Outcome.DUPLICATE;
import static dev.baton.queue.SendResult.Outcome.FULL;
import static dev.baton.queue.SendResult.Outcome.REPLACED;
import static dev.baton.queue.SendResult.Outcome.RUNS_NEXT;
import static dev.baton.queue.SendResult.Outcome.SENT;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The rules for batches of messages. */
public final class BatchRules {
    private static final Duration LONG = ofMinutes(10);
    private static final Message<String> FOLLOW_UP = Message.of("follow-up");

    @Rule(
            id = "BATCH-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Once a batch is sealed and every member has ended, and not before, its follow-up is sent with the counts of those that succeeded, died, expired and were cancelled.")
    public void counts(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        MessageBatch<String> batch = queue.batch("import: 1");
        Message<String> member = Message.of("member").withBatch(batch.name());
        batch.open(FOLLOW_UP.withHeader("file", "a.csv").withResultKeptFor(LONG));
        queue.offerAll(nCopies(4, member));
        queue.pollBatch(4, Duration.ZERO).forEach(Delivery::ack);
        assertThat(queue.poll()).as("a follow-up before the seal").isEmpty();

        queue.offerAll(nCopies(3, member.withGroup("ann")));
        List<Delivery<String>> dying = queue.pollBatch(3, Duration.ZERO);
        queue.offerAll(nCopies(2, member.withTimeToLive(ofMillis(1))));
        queue.offer(member.withGroup("bob").withDelay(LONG));
        assertThat(batch.seal()).isTrue();
        String followUpId = batch.status().orElseThrow().followUpId();
        var waiter = queue.async().awaitResult(followUpId, LONG);
        stage.pass(ofMillis(10));
        queue.group("bob").cancel();
        dying.get(0).deadLetter("broken");
        dying.get(1).deadLetter("broken");
        assertThat(queue.poll())
                .as("a follow-up before the last member has ended")
                .isEmpty();
        assertThat(batch.status().orElseThrow())
                .returns(BatchStatus.State.SEALED, BatchStatus::state)
                .returns(1L, BatchStatus::pending);

        dying.get(2).deadLetter("broken");
        Delivery<String> followUp = queue.poll().orElseThrow();
        assertThat(followUp)
                .returns(followUpId, Delivery::id)
                .returns(Map.of("file", "a.csv"), Delivery::headers)
                .returns(batch.status(), Delivery::finishedBatch);
        assertThat(countsOf(followUp)).containsExactly(4L, 3L, 2L, 1L);
        followUp.ackWith("imported");
        assertThat(outcome(waiter).flatMap(MessageStatus::result)).contains("imported");
    }

    @Rule(
            id = "BATCH-2",
            on = {STANDALONE, CLUSTER},
            text =
                    "A batch has one follow-up, even if it is empty, if replies are lost, or if it is opened and sealed again. A batch that is not open takes no member.")
    public void once(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = queue(link.client());
        MessageBatch<String> empty = queue.batch("empty");
        assertThat(empty.seal()).isFalse();
        assertThat(queue.offer(Message.of("early").withBatch("empty")).outcome())
                .isEqualTo(BATCH_CLOSED);
        link.dropReply(Aim.script("queue/batch"));
        assertThat(empty.open(FOLLOW_UP)).isTrue();
        link.dropReply(Aim.script("queue/batch"));
        assertThat(empty.seal()).isTrue();
        assertThat(empty.open(FOLLOW_UP)).isFalse();
        assertThat(empty.seal()).isTrue();
        assertThat(queue.offer(Message.of("late").withBatch("empty")).outcome()).isEqualTo(BATCH_CLOSED);
        assertThat(countsOf(onlyMessage(queue))).containsOnly(0L);
        assertThatIllegalArgumentException().isThrownBy(() -> empty.open(FOLLOW_UP.withId("taken")));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.repeat("often", Schedule.fixedRate(LONG), member("tick")));

        MessageBatch<String> large = queue.batch("large");
        large.open(FOLLOW_UP);
        link.dropReply(Aim.script("queue/send"));
        queue.offerAll(nCopies(60, Message.of("member").withBatch("large")));
        List<Delivery<String>> members = queue.pollBatch(60, Duration.ZERO);
        link.dropReply(Aim.script("queue/settle"));
        var sealed = queue(stage.client()).batch("large").async().seal();
        assertThat(many(60, i -> members.get(i).async().ack())).containsOnly(true);
        assertThat(outcome(sealed)).isTrue();
        assertThat(countsOf(onlyMessage(queue))).containsExactly(60L, 0L, 0L, 0L);
    }

    @Rule(
            id = "BATCH-3",
            text =
                    "A member counts once, by its last ending. A duplicate, or a message that the queue has no room for, is no member. The follow-up needs no room.")
    public void members(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withCapacity(3));
        MessageBatch<String> batch = queue.batch("import");
        batch.open(FOLLOW_UP);
        assertThat(queue.offerAll(List.of(
                        member("redriven"),
                        member("redriven"),
                        member("replaced"),
                        member("replaced").withDuplicatePolicy(REPLACE),
                        member("ousted"),
                        Message.of("outsider").withId("ousted").withDuplicatePolicy(REPLACE),
                        member("too many"))))
                .extracting(SendResult::outcome)
                .containsExactly(SENT, DUPLICATE, SENT, REPLACED, SENT, REPLACED, FULL);
        List<Delivery<String>> deliveries = queue.pollBatch(3, Duration.ZERO);
        assertThat(queue.offer(member("replaced").withDuplicatePolicy(RUN_AGAIN))
                        .outcome())
                .isEqualTo(RUNS_NEXT);
        batch.seal();

        deliveries.get(0).deadLetter("broken");
        queue.redrive("redriven");
        queue.poll().orElseThrow().ack();
        deliveries.get(1).ack();
        Delivery<String> last = queue.poll().orElseThrow();
        assertThat(last.batch()).contains("import");
        queue(stage.client()).offerAll(nCopies(5, Message.of("filler").withDelay(LONG)));
        last.deadLetter("broken");
        assertThat(countsOf(onlyMessage(queue))).containsExactly(2L, 1L, 0L, 1L);

        queue.redriveAll();
        assertThat(onlyMessage(queue).payload()).isEqualTo("replaced");
        assertThat(queue.poll()).as("a second follow-up").isEmpty();
        assertThat(batch.status().map(BatchStatus::died)).contains(1L);
    }

    @Rule(
            id = "BATCH-4",
            needs = MOVABLE_CLOCK,
            text =
                    "A batch that is discarded, or not sealed in time, has no follow-up and leaves nothing behind. Its members run, and count for no later batch. A sealed batch waits for ever.")
    public void neverSealed(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        MessageBatch<String> batch = queue.batch("import");
        batch.open(FOLLOW_UP, ofHours(1));
        queue.offer(member("forgotten"));
        stage.pass(ofMinutes(61));
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains(":kept"));
        assertThat(batch.seal()).isFalse();

        batch.open(FOLLOW_UP, ofHours(1));
        queue.offer(member("discarded"));
        batch.seal();
        assertThat(batch.discard()).isTrue();
        assertThat(batch.status()).isEmpty();

        batch.open(FOLLOW_UP.withDelay(LONG), ofHours(1));
        queue.offer(member("slow").withDelay(ofDays(30)));
        batch.seal();
        assertThat(queue.pollBatch(9, Duration.ZERO)).hasSize(2).allMatch(Delivery::ack);
        stage.pass(ofDays(31));
        assertThat(onlyMessage(queue).payload()).isEqualTo("slow");
        assertThat(queue.poll()).as("a follow-up before its delay").isEmpty();
        stage.pass(LONG.plusSeconds(1));
        assertThat(countsOf(onlyMessage(queue))).containsExactly(1L, 0L, 0L, 0L);
        stage.pass(ofDays(1));
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains(":kept"));
    }

    private static Message<String> member(String id) {
        return Message.of(id).withId(id).withBatch("import");
    }

    /** Acknowledges the one message that must be due, and returns it. */
    private static Delivery<String> onlyMessage(WorkQueue<String> queue) {
        List<Delivery<String>> due = queue.pollBatch(9, Duration.ZERO);
        assertThat(due).hasSize(1).allMatch(Delivery::ack);
        return due.get(0);
    }

    private static List<Long> countsOf(Delivery<String> followUp) {
        BatchStatus batch = followUp.finishedBatch().orElseThrow();
        return List.of(batch.succeeded(), batch.died(), batch.expired(), batch.cancelled());
    }

    private static WorkQueue<String> queue(Baton client) {
        return QueueRules.queue(client, "jobs", LONG);
    }
}
