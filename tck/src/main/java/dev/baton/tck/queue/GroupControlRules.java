package dev.baton.tck.queue;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.requireKeysExpire;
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
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.Delivery;
import dev.baton.queue.GroupStats;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueStats;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The rules for pausing, pacing, counting, cancelling and listing groups. */
public final class GroupControlRules {
    @Rule(
            id = "GROUPING-8",
            on = {STANDALONE, CLUSTER},
            text =
                    "A paused group delivers nothing, not even what is sent later, while the others go on. Resuming it serves a poll that waits.")
    public void pause(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        queue.group("a").pause();
        send(queue, "a1", "b1", "b2", "c1");
        Delivery<String> running = take(queue, "b1");
        outcome(queue.group("b").async().pause());
        assertThat(running.retryAfter(Duration.ZERO, "failed")).isTrue();
        assertThat(drain(queue)).containsExactly("c1");

        var waiting = open(stage.client(), USUAL).async().poll(LONG);
        queue.group("a").resume();
        assertThat(outcome(waiting).map(Delivery::payload)).contains("a1");
        assertThat(queue.group("b").stats()).returns(true, GroupStats::isPaused).returns(2L, GroupStats::ready);

        queue.delete();
        assertThat(queue.group("b").stats().isPaused()).isFalse();
        requireKeysExpire(stage, ofMinutes(2));
    }

    @Rule(
            id = "GROUPING-9",
            needs = MOVABLE_CLOCK,
            text = "A group's counts are its own, leave out what has expired or died, and are part of the queue's.")
    public void counts(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        send(queue, "a-running", "a-dead");
        take(queue, "a-running");
        take(queue, "a-dead").deadLetter("no");
        queue.offerAll(List.of(
                job("a-ready"),
                job("a-urgent").withPriority(9),
                job("a-delayed").withDelay(LONG),
                job("a-expired").withTimeToLive(ofSeconds(1)),
                job("b-ready"),
                Message.of("plain")));
        stage.pass(ofMinutes(1));

        GroupStats group = queue.group("a").stats();
        assertThat(List.of(group.ready(), group.delayed(), group.inFlight())).containsExactly(2L, 1L, 1L);
        assertThat(group.lag()).isBetween(ofMinutes(1), LONG);
        QueueStats all = queue.stats();
        assertThat(List.of(all.ready(), all.delayed(), all.inFlight(), all.dead()))
                .containsExactly(4L, 1L, 1L, 1L);
        assertThat(queue.group("unknown").stats())
                .returns(0L, GroupStats::ready)
                .returns(Duration.ZERO, GroupStats::lag);
    }

    @Rule(
            id = "GROUPING-10",
            text =
                    "Cancelling a group removes its waiting messages and frees their ids, and counts each once though a reply is dropped. All else stays.")
    public void cancel(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> queue = open(link.client(), ORDERED);
        send(queue, "a-dead", "a-running");
        take(queue, "a-dead").deadLetter("no");
        Delivery<String> running = take(queue, "a-running");
        queue.offerAll(IntStream.range(0, 150)
                .mapToObj(i -> job("a" + i).withPriority(i % 10).withDelay(LONG.multipliedBy(i % 2)))
                .toList());
        queue.offer(Message.of("other").withGroup("aa"));

        link.dropReply(Aim.script("queue/group_write"));
        assertThat(queue.group("a").cancel()).isEqualTo(150);
        assertThat(queue.stats()).returns(0L, QueueStats::delayed).returns(1L, QueueStats::dead);
        assertThat(running.ack()).isTrue();
        send(queue, "a7");
        assertThat(drain(queue)).containsExactly("other", "a7");
    }

    @Rule(
            id = "GROUPING-11",
            text =
                    "Groups are listed by name, and a cursor skips none while others go. A name is any text, and no name reaches another's messages.")
    public void listing(Stage stage) {
        List<String> names =
                List.of("\0", " ", "+", "-", "a", "a\0", "a 1", "a1", "a:", "x".repeat(1024), "{}", "ÿ", "😀");
        WorkQueue<String> queue = open(stage.client(), ORDERED);
        queue.offerAll(names.stream()
                .map(name -> Message.of(name).withId(name).withGroup(name))
                .toList());
        assertThat(queue.pollBatch(20, PATIENCE))
                .hasSameSizeAs(names)
                .allMatch(each -> each.group().equals(Optional.of(each.payload()))
                        && each.id().equals(each.payload()))
                .allMatch(each -> each.retryAfter(LONG, "failed"));

        List<String> listed = new ArrayList<>();
        for (Page<GroupStats> page = queue.groups(2);
                ;
                page = queue.groups(page.next().get(), 2)) {
            for (GroupStats group : page.items()) {
                listed.add(group.name());
                assertThat(group.delayed()).isOne();
                assertThat(queue.group(group.name()).cancel()).isOne();
            }
            if (page.next().isEmpty()) {
                break;
            }
        }
        assertThat(listed).isEqualTo(names);
        assertThat(queue.groups(2).items()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> queue.group(""));
        assertThatIllegalArgumentException().isThrownBy(() -> Message.of("job").withGroup("\ud83d"));
    }

    @Rule(
            id = "GROUPING-12",
            needs = MOVABLE_CLOCK,
            text =
                    "A group that a delivery has put off starts nothing until then, or until it is resumed. The message keeps its place and its attempt.")
    public void deferGroup(Stage stage) {
        WorkQueue<String> queue = open(stage.client(), USUAL);
        send(queue, "a1", "a2");
        assertThat(take(queue, "a1").deferGroup(LONG)).isTrue();
        send(queue, "a3", "b1");
        assertThat(drain(queue)).containsExactly("b1");
        assertThat(queue.group("a").stats().deferredUntil()).isPresent();

        stage.pass(LONG.plusSeconds(1));
        assertThat(take(queue, "a1")).returns(1, Delivery::attempt).returns(true, again -> again.deferGroup(LONG));
        queue.group("a").resume();
        assertThat(drain(queue)).containsExactly("a1", "a2", "a3");

        queue.send("plain");
        Delivery<String> plain = take(queue, "plain");
        assertThatIllegalStateException()
                .isThrownBy(() -> plain.deferGroup(LONG))
                .withMessageContaining("no group");
        assertThat(plain.ack()).isTrue();
    }

    @Rule(
            id = "GROUPING-13",
            scenario = "J4",
            needs = MOVABLE_CLOCK,
            text =
                    "A group that a limiter paces keeps to that pace and uses no attempt, and a worker of one handler serves the others meanwhile.")
    public void pace(Stage stage) {
        Baton client = stage.client();
        WorkQueue<String> queue = open(client, ORDERED.withMaxAttempts(1));
        RateLimiter limiter = client.limiter("tenants", fixedWindow(2, LONG));
        List<String> handled = new CopyOnWriteArrayList<>();
        send(queue, "a1", "a2", "a3", "a4", "a5");
        queue.work(WorkerOptions.defaults().withGroupPace(limiter), delivery -> handled.add(delivery.payload()));
        stage.await(
                "the group is put off",
                () -> queue.group("a").stats().deferredUntil().isPresent());

        queue.offerAll(List.of(job("b1"), Message.of("plain")));
        stage.await("the others are handled", () -> handled.size() >= 4);
        assertThat(handled).containsExactlyInAnyOrder("a1", "a2", "b1", "plain");

        stage.pass(LONG);
        stage.await("it is put off again", () -> {
            boolean isPutOff = queue.group("a").stats().deferredUntil().isPresent();
            if (isPutOff && handled.size() < 6) {
                // The clock has overtaken a denial from the old window, which puts the group off for a minute at most.
                stage.pass(Duration.ofMinutes(1));
                return false;
            }
            return isPutOff;
        });
        assertThat(handled.subList(4, handled.size())).containsExactly("a3", "a4");
        assertThat(queue.find("a5").orElseThrow().attempt()).isZero();
    }

    @Rule(
            id = "GROUPING-14",
            needs = OWN_SERVER,
            text =
                    "When memory is full, a send with a group fails and upgrades nothing, and groups can still be resumed, drained and cancelled.")
    public void memoryFull(Stage stage) {
        Baton client = stage.client();
        WorkQueue<String> queue = open(client, ORDERED);
        send(queue, "a1", "a2", "b1", "c1");
        queue.group("b").pause();
        stage.server().fillMemory();
        stage.<AutoCloseable>closing(stage.server()::freeMemory);

        assertThatThrownBy(() -> send(client.queue("new", PayloadCodec.utf8(), ORDERED), "a1"))
                .hasMessageContaining("OOM");
        assertThat(stage.keys().keySet()).noneMatch(key -> key.contains("{new}"));
        assertThat(queue.group("c").cancel()).isOne();
        assertThat(take(queue, "a1").defer(Duration.ZERO)).isTrue();
        queue.group("b").resume();
        assertThat(drain(queue)).containsExactly("a1", "b1", "a2");
    }
}
