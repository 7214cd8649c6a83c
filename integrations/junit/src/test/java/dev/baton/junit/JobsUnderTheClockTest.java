package dev.baton.junit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.RetryAfterException;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each feature of the queue, as an application would test it: by moving the clock, with no sleep and no polling. */
@ExtendWith(BatonExtension.class)
class JobsUnderTheClockTest {
    private static final WorkerOptions ONE_AT_A_TIME = WorkerOptions.defaults();

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private WorkQueue<String> jobs;

    @BeforeEach
    void open(Baton baton) {
        jobs = jobsOf(baton);
    }

    @Test
    void groupsTakeTurns(BatonFixture fixture) {
        send("large", "l1", "l2", "l3", "l4");
        send("small", "s1", "s2");
        jobs.work(ONE_AT_A_TIME, delivery -> handled.add(delivery.payload()));
        fixture.awaitIdle();
        assertThat(handled).containsExactly("l1", "s1", "l2", "s2", "l3", "l4");
    }

    @Test
    void anOrderedGroupWaitsForItsRetryWhileOthersGoOn(BatonFixture fixture) {
        send("acme", "a1", "a2");
        send("globex", "g1");
        jobs.work(ONE_AT_A_TIME.withConcurrency(4), delivery -> {
            if (delivery.payload().equals("a1") && delivery.attempt() == 1) {
                throw new RetryAfterException(ofMinutes(5), "busy");
            }
            handled.add(delivery.payload());
        });
        fixture.advance(ofMinutes(4));
        assertThat(handled).containsExactly("g1");
        fixture.advance(ofMinutes(2));
        assertThat(handled).containsExactly("g1", "a1", "a2");
    }

    @Test
    void anOrderedGroupGoesOnFromTheMessageOfACrashedInstance(BatonFixture fixture) {
        send("acme", "a1", "a2");
        Baton doomed = fixture.connect(settings -> {});
        assertThat(jobsOf(doomed).poll()).isPresent();
        fixture.crash(doomed);
        jobs.work(ONE_AT_A_TIME, delivery -> handled.add(delivery.payload()));
        fixture.awaitIdle();
        assertThat(handled).isEmpty();
        fixture.advance(ofSeconds(31));
        assertThat(handled).containsExactly("a1", "a2");
    }

    @Test
    void aPausedGroupIsIdleUntilItIsResumed(BatonFixture fixture) {
        jobs.group("acme").pause();
        send("acme", "a1");
        jobs.work(ONE_AT_A_TIME, delivery -> handled.add(delivery.payload()));
        fixture.awaitIdle();
        assertThat(handled).isEmpty();
        jobs.group("acme").resume();
        fixture.awaitIdle();
        assertThat(handled).containsExactly("a1");
    }

    @Test
    void aPacedGroupGetsOneMessageForEachPermit(Baton baton, BatonFixture fixture) {
        send("acme", "a1", "a2", "a3");
        send("globex", "g1");
        RateLimiter perTenant = baton.limiter("tenants", Limit.tokenBucket(1, ofMinutes(5)));
        jobs.work(
                ONE_AT_A_TIME.withGroupPace(perTenant),
                delivery -> handled.add(delivery.payload() + "#" + delivery.attempt()));
        fixture.awaitIdle();
        assertThat(handled).containsExactly("a1#1", "g1#1");
        fixture.advance(ofMinutes(6));
        assertThat(handled).containsExactly("a1#1", "g1#1", "a2#1");
        fixture.advance(ofMinutes(5));
        assertThat(handled).endsWith("a3#1").hasSize(4);
    }

    @Test
    void aDeferredMessageComesBackOnTimeWithItsAttempts(BatonFixture fixture) {
        Instant opens = fixture.clock().instant().plus(ofMinutes(15));
        jobs.send("call");
        jobs.work(ONE_AT_A_TIME, delivery -> {
            if (fixture.clock().instant().isBefore(opens)) {
                delivery.defer(ofMinutes(1));
            } else {
                handled.add("attempt " + delivery.attempt());
            }
        });
        fixture.advance(ofMinutes(14));
        assertThat(handled).isEmpty();
        fixture.advance(ofMinutes(2));
        assertThat(handled).containsExactly("attempt 1");
    }

    @Test
    void aDebouncedMessageRunsOnceAfterTheLastSend(BatonFixture fixture) {
        jobs.work(ONE_AT_A_TIME, delivery -> handled.add(delivery.payload()));
        for (String edit : List.of("first", "second", "third")) {
            jobs.offer(Message.of(edit)
                    .withId("reindex")
                    .withDelay(ofMinutes(3))
                    .withDuplicatePolicy(DuplicatePolicy.DEBOUNCE));
            fixture.advance(ofMinutes(2));
        }
        assertThat(handled).isEmpty();
        fixture.advance(ofMinutes(2));
        assertThat(handled).containsExactly("third");
    }

    @Test
    void aWaitForAResultEndsWithTheMessageOrOnTheClockAndTheResultLapses(BatonFixture fixture) {
        jobs.work(ONE_AT_A_TIME, delivery -> delivery.ackWith("report.pdf"));
        jobs.offer(Message.of("report").withId("r").withDelay(ofMinutes(3)).withResultKeptFor(ofMinutes(5)));
        CompletableFuture<Optional<MessageStatus>> brief = jobs.async().awaitResult("r", ofMinutes(1));
        CompletableFuture<Optional<MessageStatus>> patient = jobs.async().awaitResult("r", ofHours(1));

        fixture.advance(ofMinutes(2));
        assertThat(brief.getNow(Optional.empty()).map(MessageStatus::state)).contains(MessageStatus.State.PENDING);
        assertThat(patient).isNotDone();
        fixture.advance(ofMinutes(2));
        assertThat(patient.getNow(Optional.empty()).flatMap(MessageStatus::result))
                .contains("report.pdf");
        fixture.advance(ofMinutes(5));
        assertThat(jobs.status("r")).isEmpty();
    }

    @Test
    void theClockGoesOnWhileAHandlerWaitsForAResult(Baton baton, BatonFixture fixture) {
        WorkQueue<String> renders = baton.queue("renders", PayloadCodec.utf8());
        renders.work(ONE_AT_A_TIME, delivery -> delivery.ackWith("page.png"));
        jobs.work(ONE_AT_A_TIME, delivery -> {
            renders.offer(Message.of("page").withId("p").withDelay(ofMinutes(1)).withResultKeptFor(ofHours(1)));
            handled.add(renders.awaitResult("p", ofHours(1))
                    .flatMap(MessageStatus::result)
                    .orElse("nothing"));
        });
        jobs.send("publish");
        fixture.advance(ofMinutes(2));
        assertThat(handled).containsExactly("page.png");
    }

    @Test
    void aFollowUpRunsOnceItsLastMemberHasEnded(BatonFixture fixture) {
        jobs.work(ONE_AT_A_TIME, delivery -> {
            if (delivery.payload().equals("bad")) {
                throw new PermanentFailureException("unreadable");
            }
            delivery.finishedBatch()
                    .ifPresent(done -> handled.add(done.succeeded() + " good, " + done.died() + " bad"));
        });
        MessageBatch<String> batch = jobs.batch("import");
        batch.open(Message.of("summary"));
        jobs.offer(Message.of("bad").withBatch("import"));
        jobs.offer(Message.of("good").withBatch("import").withDelay(ofMinutes(5)));
        batch.seal();
        fixture.awaitIdle();
        assertThat(handled).isEmpty();
        fixture.advance(ofMinutes(6));
        assertThat(handled).containsExactly("1 good, 1 bad");
    }

    @Test
    void ticksThatAnOutageHasMissedAreMadeUpForOnceOrSkipped(BatonFixture fixture) {
        Instant start = fixture.clock().instant();
        Schedule thrice = time -> List.of(2, 4, 10).stream()
                .map(minutes -> start.plus(Duration.ofMinutes(minutes)))
                .filter(time::isBefore)
                .findFirst();
        jobs.work(ONE_AT_A_TIME, delivery -> handled.add(delivery.payload()));
        jobs.repeat("report", thrice, Message.of("report"));
        jobs.repeat("pulse", thrice.skippingMissedTicks(), Message.of("pulse"));
        fixture.advance(ofSeconds(1));

        fixture.startOutage();
        fixture.advance(ofMinutes(6));
        fixture.endOutage();
        fixture.advance(ofMinutes(2));
        assertThat(handled).containsExactly("report");
        fixture.advance(ofMinutes(3));
        assertThat(handled).containsExactlyInAnyOrder("report", "report", "pulse");
    }

    @Test
    void aHandlerThatHangsIsTimedOutOnTheClock(BatonFixture fixture) {
        String id = jobs.send("hangs");
        jobs.work(ONE_AT_A_TIME.withTimeout(ofMinutes(2)), delivery -> {
            if (delivery.attempt() == 1) {
                new CountDownLatch(1).await();
            }
            handled.add(delivery.id() + " " + delivery.lastError().orElseThrow());
        });
        fixture.advance(ofMinutes(3));
        assertThat(handled).singleElement().asString().startsWith(id).contains("timeout of 2m");
    }

    private void send(String group, String... payloads) {
        for (String payload : payloads) {
            jobs.offer(Message.of(payload).withGroup(group));
        }
    }

    private static WorkQueue<String> jobsOf(Baton client) {
        return client.queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withGroupConcurrency(1));
    }
}
