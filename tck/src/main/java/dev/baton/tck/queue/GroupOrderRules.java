package dev.baton.tck.queue;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.queue.GroupedJobs.LONG;
import static dev.baton.tck.queue.GroupedJobs.ORDERED;
import static dev.baton.tck.queue.GroupedJobs.PATIENCE;
import static dev.baton.tck.queue.GroupedJobs.USUAL;
import static dev.baton.tck.queue.GroupedJobs.drain;
import static dev.baton.tck.queue.GroupedJobs.job;
import static dev.baton.tck.queue.GroupedJobs.open;
import static dev.baton.tck.queue.GroupedJobs.send;
import static dev.baton.tck.queue.GroupedJobs.take;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The rules for the turns that groups take, their cap and their order. */
public final class GroupOrderRules {
    @Rule(
            id = "GROUPING-1",
            scenario = "J5",
            on = {STANDALONE, CLUSTER},
            text =
                    "Groups take turns, whatever their backlogs and priorities, and the messages without a group take one turn together.")
    public void turns(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        queue.offerAll(nCopies(50, Message.of("plain")));
        queue.offerAll(nCopies(
                stage.full() ? 1000 : 200,
                Message.of("large").withGroup("large").withPriority(9)));
        queue.offerAll(nCopies(2, Message.of("small").withGroup("small").withPriority(0)));

        List<String> round = List.of("large", "small", "plain");
        round.forEach(payload -> assertThat(take(queue, payload).group())
                .isEqualTo(Optional.of(payload).filter(group -> !group.equals("plain"))));
        assertThat(queue.pollBatch(7, PATIENCE))
                .extracting(Delivery::payload)
                .containsExactly("large", "small", "plain", "large", "plain", "large", "plain");
    }

    @Rule(
            id = "GROUPING-2",
            text =
                    "Within a group, messages come by priority, due time and arrival. None comes early, and one that is delayed holds up no other.")
    public void withinAGroup(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        queue.offerAll(List.of(
                job("a-distant").withDelay(LONG).withPriority(9),
                job("a-low").withPriority(1),
                job("a-first"),
                job("a-second"),
                job("a-overdue").withDueTime(Instant.EPOCH),
                job("a-urgent").withPriority(8)));
        assertThat(drain(queue)).containsExactly("a-urgent", "a-overdue", "a-first", "a-second", "a-low");

        queue.offer(job("a-soon").withDelay(ofMillis(100)));
        Delivery<String> soon = queue.poll(PATIENCE).orElseThrow();
        assertThat(soon.payload()).isEqualTo("a-soon");
        assertThat(Duration.between(soon.sentAt(), soon.deliveredAt())).isGreaterThanOrEqualTo(ofMillis(100));
    }

    @Rule(
            id = "GROUPING-3",
            text =
                    "A group has no more messages in flight than the stored cap, even through a handle that sets none or another. Only storeLimits changes the cap.")
    public void cap(Stage stage) {
        WorkQueue<String> capped = open(stage.client(), USUAL.withGroupConcurrency(2));
        WorkQueue<String> unaware = open(stage.client(), USUAL);
        WorkQueue<String> other = open(stage.client(), USUAL.withGroupConcurrency(3));
        send(capped, "a1", "a2", "a3", "a4", "a5", "a6", "b1");
        unaware.offerAll(nCopies(3, Message.of("plain")));

        List<Delivery<String>> first = other.pollBatch(20, PATIENCE);
        assertThat(first)
                .extracting(Delivery::payload)
                .containsExactlyInAnyOrder("a1", "a2", "b1", "plain", "plain", "plain");
        assertThat(unaware.poll()).isEmpty();
        var waiting = unaware.async().poll(LONG);
        assertThat(first.get(0).ack()).isTrue();
        Delivery<String> third = outcome(waiting).orElseThrow();
        assertThat(third.payload()).isEqualTo("a3");
        assertThat(other.poll()).isEmpty();

        other.storeLimits();
        third.ack();
        assertThat(capped.pollBatch(20, PATIENCE)).extracting(Delivery::payload).containsExactly("a4", "a5");
    }

    @Rule(
            id = "GROUPING-4",
            scenario = "J6",
            needs = MOVABLE_CLOCK,
            text =
                    "With a cap of 1, nothing overtakes a message that has been delivered: not after a retry, a deferral, a reschedule or its consumer's death.")
    public void order(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED.withVisibilityTimeout(LONG));
        send(queue, "a1", "a2");
        take(queue, "a1").retryAfter(LONG, "failed");
        queue.offerAll(List.of(job("a-urgent").withPriority(9).withDueTime(Instant.EPOCH), job("b1")));
        assertThat(drain(queue)).containsExactly("b1");

        stage.pass(LONG.plusSeconds(1));
        take(queue, "a1").defer(LONG);
        assertThat(queue.poll()).isEmpty();
        queue.reschedule("a1", ofMinutes(1));
        assertThat(queue.poll()).isEmpty();

        stage.pass(LONG);
        Delivery<String> abandoned = take(queue, "a1");
        stage.pass(LONG.plusSeconds(1));
        Delivery<String> last = take(queue, "a1");
        assertThat(abandoned.ack()).isFalse();
        assertThat(queue.poll()).isEmpty();
        assertThat(last).returns(3, Delivery::attempt).returns(true, Delivery::ack);
        assertThat(drain(queue)).containsExactly("a-urgent", "a2");
    }

    @Rule(
            id = "GROUPING-5",
            needs = MOVABLE_CLOCK,
            text =
                    "An ordered group goes on when its first message becomes a dead letter, is cancelled or expires. A redriven message joins it at the back.")
    public void endOfTheHead(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), ORDERED.withMaxAttempts(2));
        queue.offerAll(List.of(job("a1"), job("a2"), job("a3"), job("a4").withTimeToLive(LONG), job("a5"), job("a6")));
        take(queue, "a1").deadLetter("no");
        take(queue, "a2").retryAfter(Duration.ZERO, "failed");
        take(queue, "a2").retryAfter(LONG, "failed for the last time");
        take(queue, "a3").retryAfter(LONG, "failed");
        assertThat(queue.cancel("a3")).isEqualTo(WorkQueue.Outcome.APPLIED);
        take(queue, "a4").defer(LONG.multipliedBy(10));
        assertThat(queue.poll()).isEmpty();

        stage.pass(LONG.plusSeconds(1));
        take(queue, "a5").ack();
        assertThat(queue.redriveAll()).isEqualTo(2);
        assertThat(drain(queue)).containsExactly("a6", "a1", "a2");
        assertThat(queue.groups(10).items()).isEmpty();
    }

    @Rule(
            id = "GROUPING-6",
            needs = MOVABLE_CLOCK,
            text =
                    "A delivery that has timed out can be extended only if its group has room for it, and then counts against the cap again.")
    public void lateExtension(Stage stage) {
        WorkQueue<String> queue =
                open(stage.client(), USUAL.withGroupConcurrency(2).withVisibilityTimeout(LONG));
        send(queue, "a1", "a2");
        List<Delivery<String>> late = queue.pollBatch(2, PATIENCE);
        stage.pass(LONG.plusSeconds(1));
        queue.offer(job("a-urgent").withPriority(9));
        take(queue, "a-urgent");

        assertThat(late.get(0).extend(LONG)).isTrue();
        assertThat(late.get(1).extend(LONG)).isFalse();
        assertThat(queue.poll()).isEmpty();
        assertThat(late.get(0).ack()).isTrue();
        take(queue, "a2");
    }

    @Rule(
            id = "GROUPING-7",
            on = {STANDALONE, CLUSTER},
            text =
                    "Workers on several clients handle each ordered group in order, while handlers fail and replies are dropped.")
    public void workersKeepOrder(Stage stage) {
        List<String> groups = List.of("a", "b", "c", "d");
        int each = 10;
        Link link = stage.link();
        WorkQueue<String> producer = open(stage.client(), ORDERED);
        producer.offerAll(IntStream.range(0, each)
                .boxed()
                .flatMap(i -> groups.stream().map(group -> job(group + i)))
                .toList());

        List<String> handled = new CopyOnWriteArrayList<>();
        link.dropReply(Aim.script("queue/claim"));
        for (Baton client : List.of(link.client(), stage.client())) {
            open(client, USUAL.withBackoff(ofMillis(5), ofMillis(5)))
                    .work(WorkerOptions.defaults().withConcurrency(4), delivery -> {
                        if (delivery.attempt() == 1 && delivery.payload().matches(".[147]")) {
                            delivery.retry("failed");
                        } else {
                            handled.add(delivery.payload());
                        }
                    });
        }
        stage.await("all are handled", () -> handled.size() >= each * groups.size());
        for (String group : groups) {
            assertThat(handled)
                    .filteredOn(payload -> payload.startsWith(group))
                    .isEqualTo(IntStream.range(0, each).mapToObj(i -> group + i).toList());
        }
    }
}
