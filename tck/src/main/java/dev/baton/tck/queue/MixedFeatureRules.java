package dev.baton.tck.queue;

import static dev.baton.queue.DuplicatePolicy.REPLACE;
import static dev.baton.queue.DuplicatePolicy.RUN_AGAIN;
import static dev.baton.queue.WorkQueue.Outcome.APPLIED;
import static dev.baton.tck.queue.GroupedJobs.LONG;
import static dev.baton.tck.queue.GroupedJobs.ORDERED;
import static dev.baton.tck.queue.GroupedJobs.drain;
import static dev.baton.tck.queue.GroupedJobs.job;
import static dev.baton.tck.queue.GroupedJobs.open;
import static dev.baton.tck.queue.GroupedJobs.send;
import static dev.baton.tck.queue.GroupedJobs.take;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.Optional;

/** The rules for where a queue's groups, replacements, expiries and batches meet. */
public final class MixedFeatureRules {
    private static final int PROGRAMS = 2;
    private static final int PROGRAMS_OF_THE_LONG_RUN = 60;

    @Rule(
            id = "QUEUE-28",
            needs = MOVABLE_CLOCK,
            text =
                    "Whichever features a queue mixes, no message is lost, doubled, stuck or left behind, an ordered group keeps its order, and each batch has one follow-up with the true counts.")
    public void randomPrograms(Stage stage) {
        Baton client = stage.client();
        for (int i = 0; i < (stage.full() ? PROGRAMS_OF_THE_LONG_RUN : PROGRAMS); i++) {
            new MixedProgram(stage, client, stage.seed() + i).run();
        }
    }

    @Rule(
            id = "GROUPING-15",
            text = "A group whose only message is replaced keeps its turn, and any time for which it is put off.")
    public void replacingTheOnlyMessage(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        send(queue, "a1", "b1", "c1");
        queue.offer(job("a1").withDuplicatePolicy(REPLACE));
        take(queue, "a1").deferGroup(LONG);
        queue.offer(job("a1").withDuplicatePolicy(REPLACE));
        assertThat(drain(queue)).containsExactly("b1", "c1");
        queue.group("a").resume();
        assertThat(drain(queue)).containsExactly("a1");
        assertThat(queue.groups(1).items()).isEmpty();
    }

    @Rule(
            id = "GROUPING-16",
            needs = MOVABLE_CLOCK,
            text = "A message that is rescheduled past its time to live holds up its group only until it expires.")
    public void reschedulingPastTheExpiry(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        queue.offer(job("a1").withTimeToLive(LONG));
        send(queue, "a2");
        take(queue, "a1").defer(ofMinutes(1));
        queue.reschedule("a1", ofDays(1));
        stage.pass(LONG.plusSeconds(1));
        assertThat(drain(queue)).containsExactly("a2");
    }

    @Rule(
            id = "BATCH-5",
            text =
                    "Cancelling a group spares the follow-up that the cancellation itself has sent to that group, however many steps it takes.")
    public void cancellingTheGroupOfAFollowUp(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        MessageBatch<String> batch = queue.batch("import");
        batch.open(Message.of("follow-up").withGroup("a"));
        queue.offer(job("a1").withBatch("import"));
        batch.seal();
        queue.offerAll(nCopies(70, Message.of("other").withGroup("a")));
        assertThat(queue.group("a").cancel()).isEqualTo(71);
        assertThat(take(queue, "follow-up").finishedBatch().orElseThrow().cancelled())
                .isOne();
    }

    @Rule(
            id = "DUPLICATE-6",
            needs = MOVABLE_CLOCK,
            text =
                    "A message shows that another is held behind it. From the moment that it expires, its id is the held message's.")
    public void heldBehindAnExpiredMessage(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        queue.offer(Message.of("first").withId("id").withTimeToLive(LONG));
        Delivery<String> first = take(queue, "first");
        queue.offer(Message.of("second").withId("id").withDuplicatePolicy(RUN_AGAIN));
        assertThat(first.hasNextRun()).isFalse();
        assertThat(queue.find("id").map(QueuedMessage::hasNextRun)).contains(true);
        first.retryAfter(Duration.ZERO, "failed");
        stage.pass(LONG.plusSeconds(1));

        Optional<String> found = queue.find("id").map(QueuedMessage::payload);
        assertThat(queue.cancel("id")).isEqualTo(APPLIED);
        assertThat(drain(queue)).isEmpty();
        assertThat(found).contains("second");
        assertThat(queue.deadLetters(0, 2)).extracting(QueuedMessage::payload).containsExactly("first");
    }
}
