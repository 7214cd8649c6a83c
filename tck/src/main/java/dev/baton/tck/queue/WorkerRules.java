package dev.baton.tck.queue;

import static dev.baton.limit.Limit.fixedWindow;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.queue.QueueRules.queue;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The rules for workers and recurring messages. */
public final class WorkerRules {
    private static final Duration LONG = ofMinutes(10);

    @Rule(
            id = "WORKER-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "A handler's return acknowledges its message, and its exception retries it, up to the dead letters with that error.")
    public void handles(Stage stage) {
        WorkQueue<String> queue = stage.client()
                .queue(
                        "jobs",
                        PayloadCodec.utf8(),
                        QueueOptions.defaults().withMaxAttempts(3).withBackoff(ofMillis(1), ofMillis(5)));
        Multiset<String> handled = ConcurrentHashMultiset.create();
        queue.work(WorkerOptions.defaults().withConcurrency(4), delivery -> {
            handled.add(delivery.payload());
            if (delivery.payload().equals("bad")) {
                throw new IOException("disk full");
            }
        });
        many(50, i -> queue.async().send(i == 0 ? "bad" : "good"));
        stage.await("only a dead letter is left", () -> {
            QueueStats stats = queue.stats();
            return stats.dead() == 1 && stats.ready() + stats.inFlight() == 0;
        });
        assertThat(List.of(handled.count("good"), handled.count("bad"))).containsExactly(49, 3);
        assertThat(queue.deadLetters(0, 1).get(0).lastError().orElseThrow()).contains("disk full");
    }

    @Rule(
            id = "WORKER-2",
            text =
                    "A worker claims only what it can start, and keeps that hidden while it runs. After the grace period it gives it back without counting the attempt.")
    public void holds(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), "jobs", ofSeconds(2));
        queue.offerAll(Collections.nCopies(3, Message.of("job")));
        Semaphore started = new Semaphore(0);
        Registration worker =
                queue.work(WorkerOptions.defaults().withConcurrency(2).withGracePeriod(ofMillis(50)), delivery -> {
                    started.release();
                    new CountDownLatch(1).await();
                });
        stage.await("two handlers run", () -> started.availablePermits() == 2);
        Eventually.sleep(ofMillis(2200));
        assertThat(queue.stats()).returns(2L, QueueStats::inFlight).returns(1L, QueueStats::ready);
        worker.close();
        assertThat(queue.pollBatch(9, Duration.ZERO))
                .extracting(Delivery::attempt)
                .containsExactly(1, 1, 1);
    }

    @Rule(
            id = "WORKER-3",
            text = "A worker rides out an outage, and a client that closes lets its handlers finish and acknowledge.")
    public void outage(Stage stage) {
        Link link = stage.link();
        Baton consumer = link.client();
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        link.cutOff();
        queue(consumer, "jobs", LONG).work(WorkerOptions.defaults(), delivery -> {
            started.complete(true);
            Thread.sleep(200);
        });
        WorkQueue<String> producer = queue(stage.client(), "jobs", LONG);
        String id = producer.send("job");
        Eventually.sleep(ofMillis(300));
        link.heal();
        outcome(started);
        consumer.close();
        assertThat(producer.find(id)).isEmpty();
    }

    @Rule(id = "WORKER-4", text = "Workers that are paced by one limiter handle no more between them than it allows.")
    public void paced(Stage stage) {
        AtomicInteger handled = new AtomicInteger();
        WorkQueue<String> producer = queue(stage.client(), "jobs", LONG);
        producer.offerAll(Collections.nCopies(20, Message.of("job")));
        for (Baton client : List.of(stage.client(), stage.client())) {
            queue(client, "jobs", LONG)
                    .work(
                            WorkerOptions.defaults()
                                    .withConcurrency(4)
                                    .withPace(client.limiter("pace", fixedWindow(5, LONG))),
                            delivery -> handled.incrementAndGet());
        }
        stage.await("five are handled", () -> handled.get() >= 5);
        Eventually.sleep(ofMillis(300));
        assertThat(handled).hasValue(5);
        assertThat(producer.stats().ready()).isEqualTo(15);
    }

    @Rule(
            id = "WORKER-5",
            on = {STANDALONE, CLUSTER},
            text =
                    "A recurring message is sent once for a tick, however many instances declare it, and once for all the ticks that none could send.")
    public void recurring(Stage stage) {
        List<Baton> fleet = Stream.generate(stage::client).limit(3).toList();
        Schedule schedule = Schedule.fixedRate(ofMillis(200));
        Instant start = serverTime(stage);
        fleet.forEach(client -> queue(client, "jobs", LONG).repeat("report", schedule, Message.of("tick")));
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        stage.await("four ticks", () -> queue.stats().ready() >= 4);
        fleet.forEach(Baton::close);
        stage.pass(ofSeconds(1));
        long sent = queue.stats().ready();
        Instant end = serverTime(stage);
        queue.repeat("report", time -> schedule.next(time).filter(end::isAfter), Message.of("tick"));
        stage.await("the missed ticks are made up for", () -> queue.stats().ready() > sent);
        stage.pass(ofMillis(200));

        // A tick's message may be late, and so close to the next. But each needs a tick of its own.
        List<Delivery<String>> messages = queue.pollBatch(250, Duration.ZERO);
        assertThat(messages).hasSize((int) sent + 1);
        Instant tick = start;
        for (Delivery<String> message : messages) {
            tick = schedule.next(tick).orElseThrow();
            assertThat(message.sentAt()).isAfterOrEqualTo(tick);
        }
    }

    @Rule(
            id = "WORKER-6",
            needs = MOVABLE_CLOCK,
            text =
                    "A schedule that is moved to a later time sends nothing at its old tick, and one whose ticks move with the time is refused.")
    public void movedSchedule(Stage stage) {
        WorkQueue<String> queue = queue(stage.client(), "jobs", LONG);
        String key = stage.prefix() + ":v1:queue:{jobs}:schedule:billing";
        Instant now = serverTime(stage);
        assertThatThrownBy(
                        () -> queue.repeat("drifting", time -> Optional.of(time.plusSeconds(60)), Message.of("bill")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("fixed instants");
        Registration old = queue.repeat("billing", onceAt(now.plus(ofHours(1))), Message.of("bill"));
        stage.await("its tick is stored", () -> stage.command("GET", key) != null);
        old.close();
        Object oldTick = stage.command("GET", key);

        queue.repeat("billing", onceAt(now.plus(ofDays(9))), Message.of("bill"));
        stage.pass(ofHours(1));
        stage.await("the old tick is replaced", () -> {
            stage.pass(ofSeconds(10));
            return !Objects.equals(oldTick, stage.command("GET", key));
        });
        assertThat(queue.stats().ready()).isZero();
    }

    @Rule(
            id = "WORKER-7",
            text =
                    "A handler's own settlement that fails, before or after it returns, is sent again, and no acknowledgement is.")
    public void failedSettlement(Stage stage) {
        Link link = stage.link();
        WorkQueue<String> producer = queue(stage.client(), "jobs", LONG);
        producer.send("job");
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        queue(link.client(builder -> builder.callTimeout(ofSeconds(2))), "jobs", ofSeconds(10))
                .work(WorkerOptions.defaults(), delivery -> {
                    link.cutOff();
                    failure.complete(catchThrowable(() -> delivery.deadLetter("no good")));
                    link.heal();
                });

        assertThat(outcome(failure)).isInstanceOf(BatonException.class);
        stage.await("it is a dead letter", () -> producer.stats().dead() == 1);

        WorkQueue<String> hasty = queue(stage.client(), "hasty", LONG);
        hasty.send("job");
        Link other = stage.link();
        queue(other.client(builder -> builder.callTimeout(ofSeconds(2))), "hasty", ofSeconds(30))
                .work(WorkerOptions.defaults(), delivery -> {
                    other.cutOff();
                    var unused = delivery.async().deadLetter("no good").whenComplete((done, failed) -> other.heal());
                });
        stage.await(
                "one that failed after its handler had returned is a dead letter",
                () -> hasty.stats().dead() == 1);
    }

    private static Schedule onceAt(Instant tick) {
        return time -> Optional.of(tick).filter(time::isBefore);
    }

    static Instant serverTime(Stage stage) {
        WorkQueue<String> clock = queue(stage.client(), "clock", LONG);
        return clock.find(clock.send("now")).orElseThrow().sentAt();
    }
}
