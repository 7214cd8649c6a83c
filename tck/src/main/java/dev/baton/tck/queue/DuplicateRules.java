package dev.baton.tck.queue;

import static dev.baton.queue.DuplicatePolicy.DEBOUNCE;
import static dev.baton.queue.DuplicatePolicy.REPLACE;
import static dev.baton.queue.DuplicatePolicy.RUN_AGAIN;
import static dev.baton.queue.SendResult.Outcome.DUPLICATE;
import static dev.baton.queue.SendResult.Outcome.FULL;
import static dev.baton.queue.SendResult.Outcome.REPLACED;
import static dev.baton.queue.SendResult.Outcome.RUNS_NEXT;
import static dev.baton.queue.SendResult.Outcome.SENT;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules for a send whose id the queue knows. */
public final class DuplicateRules {
    private static final Duration LONG = ofMinutes(10);

    @Rule(
            id = "DUPLICATE-1",
            scenario = "J7",
            on = {STANDALONE, CLUSTER},
            text =
                    "A send can replace the waiting message with its id, and then has that one's place, room and due time. A debouncing send has a due time of its own.")
    public void replaces(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withCapacity(3));
        queue.offerAll(List.of(
                Message.of("old").withId("page"),
                Message.of("behind"),
                Message.of("old").withId("draft").withDelay(LONG)));
        Instant due = queue.find("draft").orElseThrow().dueAt();

        assertThat(offer(
                        queue,
                        message("newer", REPLACE).withDelay(LONG),
                        message("newest", REPLACE),
                        Message.of("more")))
                .containsExactly(REPLACED, REPLACED, FULL);
        assertThat(offer(queue, message("new", REPLACE).withId("draft"))).containsExactly(REPLACED);
        assertThat(queue.find("draft").orElseThrow().dueAt()).isEqualTo(due);
        assertThat(offer(queue, message("last", DEBOUNCE).withId("draft").withDelay(ofHours(1))))
                .containsExactly(REPLACED);
        assertThat(queue.find("draft").orElseThrow())
                .returns("last", QueuedMessage::payload)
                .matches(draft -> draft.dueAt().isAfter(due.plus(LONG)));
        assertThat(drain(queue)).containsExactly("newest", "behind");

        assertThat(offer(queue, message("a", REPLACE), message("b", REPLACE), message("c", RUN_AGAIN)))
                .containsExactly(SENT, REPLACED, DUPLICATE);
        assertThat(drain(queue)).containsExactly("b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.offer(Message.of("no id").withDuplicatePolicy(REPLACE)))
                .withMessageContaining("id");
    }

    @Rule(
            id = "DUPLICATE-2",
            scenario = "J7",
            on = {STANDALONE, CLUSTER},
            text =
                    "Such a send is not lost while a consumer has the first message. It runs once, after that has ended in any way but by being cancelled.")
    public void runsNext(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        Delivery<String> first = take(queue, Message.of("first").withId("page"));
        assertThat(offer(
                        queue,
                        message("second", RUN_AGAIN),
                        message("third", RUN_AGAIN),
                        message("fourth", REPLACE),
                        Message.of("fifth").withId("page")))
                .containsExactly(RUNS_NEXT, DUPLICATE, REPLACED, DUPLICATE);
        assertThat(queue.poll()).isEmpty();
        first.retryAfter(Duration.ZERO, "failed");
        assertThat(drain(queue)).containsExactly("first", "fourth");

        Delivery<String> dying = take(queue, Message.of("dying").withId("page"));
        queue.offer(message("heir", DEBOUNCE));
        dying.deadLetter("broken");
        assertThat(queue.find("page").map(QueuedMessage::payload)).contains("heir");
        assertThat(queue.redriveAll()).isOne();
        assertThat(drain(queue)).containsExactlyInAnyOrder("heir", "dying");

        Delivery<String> unwanted = take(queue, Message.of("unwanted").withId("page"));
        queue.offer(message("also unwanted", REPLACE));
        unwanted.retryAfter(LONG, "failed");
        assertThat(queue.cancel("page")).isEqualTo(WorkQueue.Outcome.APPLIED);
        assertThat(queue.stats()).returns(0L, QueueStats::ready).returns(0L, QueueStats::delayed);
        assertThat(stage.keys().keySet()).noneMatch(key -> key.endsWith(":bodies"));
    }

    @Rule(
            id = "DUPLICATE-3",
            needs = MOVABLE_CLOCK,
            text =
                    "Nor is it lost to a consumer that acknowledges late, to a dead letter with its id, or to the first message's expiry.")
    public void survivesTheFirst(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        Delivery<String> slow = take(queue, Message.of("slow").withId("page"));
        stage.pass(LONG.plusSeconds(1));
        assertThat(offer(queue, message("again", RUN_AGAIN))).containsExactly(RUNS_NEXT);
        assertThat(slow.ack()).isTrue();
        Delivery<String> replaced = queue.poll().orElseThrow();
        stage.pass(LONG.plusSeconds(1));
        assertThat(offer(queue, message("new", REPLACE))).containsExactly(REPLACED);
        assertThat(replaced.ack()).isFalse();

        Delivery<String> fresh = queue.poll().orElseThrow();
        assertThat(fresh).returns("new", Delivery::payload).returns(1, Delivery::attempt);
        fresh.deadLetter(new IOException("disk full"));
        assertThat(offer(queue, message("after death", RUN_AGAIN))).containsExactly(SENT);
        assertThat(queue.deadLetters(0, 9).get(0))
                .returns(
                        Optional.of("java.io.IOException: disk full (a later message has its id, \"page\")"),
                        QueuedMessage::lastError)
                .matches(dead -> dead.lastStackTrace().isPresent());
        assertThat(drain(queue)).containsExactly("after death");

        take(queue, Message.of("short-lived").withId("page").withTimeToLive(ofMinutes(1)));
        queue.offer(message("held", REPLACE).withTimeToLive(ofMinutes(1)));
        stage.pass(LONG.plusSeconds(1));
        assertThat(offer(queue, Message.of("third").withId("page"))).containsExactly(DUPLICATE);
        assertThat(drain(queue)).containsExactly("held");
    }

    @Rule(
            id = "DUPLICATE-4",
            scenario = "J17",
            needs = MOVABLE_CLOCK,
            text =
                    "An id can stay unique for a time after its message is acknowledged, whoever sends it again. It is free after that time, or if the message is cancelled.")
    public void staysUnique(Stage stage) {
        WorkQueue<String> queue = queue(stage.client());
        Message<String> once = Message.of("once").withId("page").withUniqueFor(ofHours(1));
        queue.offer(once.withDelay(ofHours(2)));
        queue.cancel("page");
        assertThat(offer(queue, once.withDelay(ofHours(2)))).containsExactly(SENT);
        stage.pass(ofHours(2).plusSeconds(1));
        assertThat(drain(queue)).containsExactly("once");

        stage.pass(ofMinutes(59));
        assertThat(offer(queue(stage.client()), once, Message.of("plain").withId("page"), message("new", REPLACE)))
                .containsOnly(DUPLICATE);
        stage.pass(ofMinutes(2));
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains(":kept"));
        assertThat(offer(queue, once)).containsExactly(SENT);
    }

    @Rule(
            id = "DUPLICATE-5",
            needs = MOVABLE_CLOCK,
            text =
                    "In an ordered group, a replacement keeps the place of a message that waits for its retry, and a message that runs next has the place of its send.")
    public void keepsOrder(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withGroupConcurrency(1));
        take(queue, message("failing", REPLACE).withGroup("ann")).retryAfter(LONG, "failed");
        queue.offer(Message.of("second").withGroup("ann"));
        assertThat(offer(queue, message("mended", REPLACE).withGroup("ann"))).containsExactly(REPLACED);
        assertThat(queue.poll()).isEmpty();

        stage.pass(LONG.plusSeconds(1));
        Delivery<String> mended = queue.poll().orElseThrow();
        assertThat(mended.payload()).isEqualTo("mended");
        queue.offerAll(List.of(
                message("third", RUN_AGAIN).withGroup("ann"),
                Message.of("fourth").withGroup("ann")));
        stage.pass(ofSeconds(1));
        mended.ack();
        assertThat(drain(queue)).containsExactly("second", "third", "fourth");
        assertThat(queue.groups(9).items()).isEmpty();
    }

    private static Message<String> message(String payload, DuplicatePolicy policy) {
        return Message.of(payload).withId("page").withDuplicatePolicy(policy);
    }

    @SafeVarargs
    private static List<SendResult.Outcome> offer(WorkQueue<String> queue, Message<String>... messages) {
        List<Message<String>> all = new ArrayList<>();
        for (Message<String> message : messages) {
            all.add(message);
        }
        return queue.offerAll(all).stream().map(SendResult::outcome).toList();
    }

    private static Delivery<String> take(WorkQueue<String> queue, Message<String> message) {
        queue.offer(message);
        return queue.poll().orElseThrow();
    }

    /** Acknowledges what is due, one message at a time, and returns the payloads. */
    private static List<String> drain(WorkQueue<String> queue) {
        List<String> payloads = new ArrayList<>();
        for (var next = queue.poll(); next.isPresent(); next = queue.poll()) {
            payloads.add(next.get().payload());
            next.get().ack();
        }
        return payloads;
    }

    private static WorkQueue<String> queue(Baton client) {
        return QueueRules.queue(client, "jobs", LONG);
    }
}
