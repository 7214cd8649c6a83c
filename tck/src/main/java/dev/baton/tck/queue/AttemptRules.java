package dev.baton.tck.queue;

import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.queue.GroupedJobs.LONG;
import static dev.baton.tck.queue.GroupedJobs.USUAL;
import static dev.baton.tck.queue.GroupedJobs.open;
import static dev.baton.tck.queue.GroupedJobs.take;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The rules for what uses one of a message's attempts, and for how many it has. */
public final class AttemptRules {
    @Rule(
            id = "QUEUE-22",
            scenario = "J4",
            text =
                    "A deferral uses no attempt and records no failure, however often it is made. It takes effect once, and makes its delivery stale.")
    public void defer(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = open(link.client(), USUAL.withMaxAttempts(1));
        String id = queue.send("job");
        link.dropReply(Aim.script("queue/settle"));
        for (int i = 0; i < 5; i++) {
            Delivery<String> delivery = take(queue, "job");
            assertThat(delivery).returns(1, Delivery::attempt).returns(Optional.empty(), Delivery::lastError);
            assertThat(List.of(delivery.defer(Duration.ZERO), delivery.ack(), delivery.defer(LONG)))
                    .containsExactly(true, false, true);
        }
        assertThat(outcome(take(queue, "job").async().defer(LONG))).isTrue();
        assertThat(queue.poll()).isEmpty();
        assertThat(queue.find(id).orElseThrow())
                .returns(QueuedMessage.State.DELAYED, QueuedMessage::state)
                .returns(0, QueuedMessage::attempt);
    }

    @Rule(
            id = "QUEUE-23",
            needs = MOVABLE_CLOCK,
            text = "A deferred message's time to live goes on, even if the message is then rescheduled.")
    public void deferredMessageExpires(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        queue.offer(Message.of("job").withId("job").withTimeToLive(LONG));
        take(queue, "job").defer(ofMinutes(1));
        queue.reschedule("job", LONG.minusMinutes(1));
        stage.pass(LONG.plusSeconds(1));
        assertThat(queue.poll()).isEmpty();
        assertThat(queue.stats()).returns(0L, QueueStats::dead).returns(0L, QueueStats::delayed);
    }

    @Rule(
            id = "QUEUE-24",
            needs = MOVABLE_CLOCK,
            text =
                    "The stored limit on attempts holds for a handle that sets none or another, in retries and in timeouts. It goes soon after the queue's last message.")
    public void storedAttempts(Stage stage) {
        QueueOptions options = QueueOptions.defaults().withVisibilityTimeout(LONG);
        WorkQueue<String> owner = open(stage.client(), options.withMaxAttempts(3));
        WorkQueue<String> strict = open(stage.client(), options.withMaxAttempts(1));
        WorkQueue<String> unaware = open(stage.client(), options);
        assertThat(owner.poll()).isEmpty();
        unaware.send("job");
        take(strict, "job").retryAfter(Duration.ZERO, "failed");
        take(strict, "job");
        stage.pass(LONG.plusSeconds(1));
        take(strict, "job").defer(Duration.ZERO);
        take(unaware, "job").retryAfter(Duration.ZERO, "failed");
        assertThat(owner.deadLetters(0, 1)).extracting(QueuedMessage::attempt).containsExactly(3);

        owner.purgeDeadLetters();
        stage.pass(ofMinutes(1));
        strict.send("next");
        take(owner, "next").retryAfter(Duration.ZERO, "failed");
        assertThat(owner.stats().dead()).isOne();
    }

    @Rule(
            id = "QUEUE-29",
            text =
                    "Storing one limit leaves the other as it is. The queue's stats have both, and a delivery knows from them whether its attempt is the last.")
    public void changingOneLimit(Stage stage) {
        Baton client = stage.client();
        WorkQueue<String> unaware = open(client, USUAL);
        assertThat(unaware.stats().maxAttempts()).isEmpty();
        assertThatIllegalStateException().isThrownBy(unaware::storeLimits).withMessageContaining("no limit");

        open(client, USUAL.withMaxAttempts(5).withGroupConcurrency(1)).send("job");
        open(client, USUAL.withMaxAttempts(2)).storeLimits();
        assertThat(unaware.stats().groupConcurrency()).hasValue(1);
        open(client, USUAL.withGroupConcurrency(Integer.MAX_VALUE)).storeLimits();
        assertThat(unaware.stats().groupConcurrency()).hasValue(Integer.MAX_VALUE);
        assertThat(unaware.stats().maxAttempts()).hasValue(2);

        for (boolean isLast : List.of(false, true)) {
            Delivery<String> delivery = take(unaware, "job");
            assertThat(delivery.isLastAttempt()).isEqualTo(isLast);
            delivery.retryAfter(Duration.ZERO, "failed");
        }
        assertThat(unaware.stats().dead()).isOne();
    }
}
