package dev.baton.micrometer;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class QueueMetricsTest {
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final BatonMetrics metrics = new BatonMetrics();
    private Baton baton;
    private WorkQueue<String> jobs;

    @BeforeEach
    void connect(BatonFixture fixture) {
        metrics.bindTo(registry);
        baton = fixture.connect(settings -> settings.listener(metrics));
        jobs = baton.queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withMaxAttempts(1));
        metrics.monitor(jobs);
    }

    @Test
    void eachSettlementIsCountedOnceByItsOutcome(BatonFixture fixture) {
        baton.lock("held").acquire();
        for (String job : List.of("done", "done", "fails", "hopeless", "hangs", "later", "group later")) {
            jobs.offer(Message.of(job).withGroup("secret " + job));
        }
        jobs.work(WorkerOptions.defaults().withTimeout(ofSeconds(20)), delivery -> {
            switch (delivery.payload()) {
                case "fails" -> throw new IllegalStateException("down");
                case "hopeless" -> throw new PermanentFailureException("no such user");
                case "hangs" -> baton.lock("held").acquire();
                case "later" -> delivery.defer(ofHours(1));
                case "group later" -> delivery.deferGroup(ofHours(1));
                default -> {}
            }
        });
        fixture.advance(ofSeconds(40));

        assertThat(settlements())
                .isEqualTo(Map.of(
                        "succeeded",
                        2L,
                        "failed",
                        2L,
                        "rejected",
                        1L,
                        "deferred",
                        1L,
                        "group_deferred",
                        1L,
                        "stale",
                        0L));
        assertThat(registry.get("baton.queue.timeouts").counter().count()).isOne();
        assertThat(registry.get("baton.queue.settlements")
                        .tag("outcome", "failed")
                        .timer()
                        .totalTime(SECONDS))
                .isGreaterThanOrEqualTo(20);
        assertThat(registry.getMetersAsString()).doesNotContain("secret");
    }

    @Test
    void aRepeatedSettlementCountsOnceAndALateOneIsStale(BatonFixture fixture) {
        jobs.offerAll(List.of(Message.of("prompt"), Message.of("late")));
        Delivery<String> prompt = jobs.poll().orElseThrow();
        prompt.ack();
        prompt.ack();
        Delivery<String> late = jobs.poll().orElseThrow();
        fixture.advance(ofSeconds(31));
        assertThat(jobs.poll()).isEmpty();
        late.ack();
        fixture.awaitIdle();

        assertThat(settlements()).containsEntry("succeeded", 1L).containsEntry("stale", 1L);
    }

    @Test
    void aBatchCountsOnceThoughItsFollowUpIsDeliveredTwice(BatonFixture fixture) {
        jobs.batch("secret").open(Message.of("summary"));
        jobs.offer(Message.of("row").withBatch("secret"));
        jobs.batch("secret").seal();
        jobs.poll().orElseThrow().deadLetter("no");
        jobs.poll().orElseThrow().defer(ofSeconds(0));
        jobs.poll().orElseThrow().ack();
        fixture.awaitIdle();

        assertThat(registry.get("baton.queue.batches")
                        .tag("outcome", "incomplete")
                        .counter()
                        .count())
                .isOne();
        assertThat(registry.get("baton.queue.batches")
                        .tag("outcome", "complete")
                        .counter()
                        .count())
                .isZero();
        assertThat(registry.getMetersAsString()).doesNotContain("secret");
    }

    @Test
    void gaugesCountGroupsSchedulesAndWorkers(BatonFixture fixture) {
        jobs.offer(Message.of("job").withGroup("throttled"));
        jobs.poll().orElseThrow().deferGroup(ofHours(1));
        jobs.pause();
        jobs.offerAll(inGroups(300));
        jobs.group("tenant 299").pause();
        jobs.work(WorkerOptions.defaults(), delivery -> {});
        jobs.repeat("hourly", Schedule.fixedRate(ofHours(1)), Message.of("tick"));
        fixture.advance(ofSeconds(1));

        assertThat(gauge("baton.queue.groups", "state", "active")).isEqualTo(299);
        assertThat(gauge("baton.queue.groups", "state", "paused")).isOne();
        assertThat(gauge("baton.queue.groups", "state", "deferred")).isOne();
        assertThat(gauge("baton.queue.schedules", "state", "running")).isOne();
        assertThat(gauge("baton.queue.schedules", "state", "stopped")).isZero();
        assertThat(gauge("baton.queue.workers")).isOne();
        assertThat(gauge("baton.queue.paused")).isOne();
    }

    @Test
    void tooManyGroupsToCountAreUnknownAndNotUndercounted() {
        jobs.offerAll(inGroups(1001));
        assertThat(gauge("baton.queue.groups", "state", "active")).isNaN();
        assertThat(gauge("baton.queue.messages", "state", "ready")).isEqualTo(1001);
    }

    @Test
    void gaugesAreUnknownDuringAnOutage(BatonFixture fixture) {
        fixture.startOutage();
        assertThat(gauge("baton.queue.workers")).isNaN();
        assertThat(gauge("baton.queue.paused")).isNaN();
    }

    private static List<Message<String>> inGroups(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Message.of("job").withGroup("tenant " + i))
                .toList();
    }

    private Map<String, Long> settlements() {
        return registry.get("baton.queue.settlements").tag("queue", "jobs").timers().stream()
                .collect(Collectors.toMap(timer -> timer.getId().getTag("outcome"), Timer::count));
    }

    private double gauge(String name, String... tags) {
        return registry.get(name).tag("queue", "jobs").tags(tags).gauge().value();
    }
}
