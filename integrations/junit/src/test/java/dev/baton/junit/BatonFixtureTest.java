package dev.baton.junit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.baton.Baton;
import dev.baton.BatonClosedException;
import dev.baton.UnavailableException;
import dev.baton.WaitInterruptedException;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BatonExtension.class)
class BatonFixtureTest {
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void everyTickOnTheWayIsHandledAtItsTime(Baton baton, BatonFixture fixture) {
        List<Instant> handled = new CopyOnWriteArrayList<>();
        WorkQueue<String> reports = baton.queue("reports", PayloadCodec.utf8());
        reports.work(
                WorkerOptions.defaults(),
                delivery -> handled.add(fixture.clock().instant()));
        reports.repeat("sales", Schedule.fixedRate(ofMinutes(5)), Message.of("run"));
        fixture.advance(ofHours(1));
        assertThat(handled).hasSize(12);
        for (int i = 1; i < handled.size(); i++) {
            assertThat(Duration.between(handled.get(i - 1), handled.get(i))).isBetween(ofSeconds(299), ofSeconds(301));
        }
    }

    @Test
    void everyRetryOnTheWayIsRun(Baton baton, BatonFixture fixture) {
        WorkQueue<String> mail =
                baton.queue("mail", PayloadCodec.utf8(), QueueOptions.defaults().withMaxAttempts(5));
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        mail.work(WorkerOptions.defaults(), delivery -> {
            attempts.add(delivery.attempt());
            throw new IllegalStateException("The mail server is down");
        });
        mail.send("welcome");
        fixture.advance(ofHours(1));
        assertThat(attempts).containsExactly(1, 2, 3, 4, 5);
        assertThat(mail.stats().dead()).isOne();
    }

    /** The server rounds due times, and polls are jittered, so it takes many tries to meet each case. */
    @Test
    void whatFallsDueAtTheVeryEndIsDue(Baton baton, BatonFixture fixture) {
        WorkQueue<String> polled = baton.queue("polled", PayloadCodec.utf8());
        for (int i = 0; i < 100; i++) {
            polled.sendAfter("reminder", ofMinutes(1));
            fixture.advance(ofMinutes(1));
            assertThat(polled.poll().map(Delivery::ack)).contains(true);
        }
        jobs(baton).work(WorkerOptions.defaults(), delivery -> events.add(delivery.payload()));
        for (int i = 1; i <= 200; i++) {
            jobs(baton).sendAfter("reminder", ofMillis(900));
            fixture.advance(ofMillis(900));
            assertThat(events).hasSize(i);
        }
    }

    @Test
    void clockGoesOnWhileAHandlerWaitsForTheThreadOfOneThatWaitsForBaton(Baton baton, BatonFixture fixture) {
        ExecutorService oneThread = Executors.newSingleThreadExecutor();
        try {
            baton.lock("stock", LeaseOptions.fixedTerm(ofSeconds(20))).acquire();
            List<Instant> handled = new CopyOnWriteArrayList<>();
            jobs(baton).send("first");
            jobs(baton).send("second");
            jobs(baton).work(WorkerOptions.defaults().withConcurrency(2).withExecutor(oneThread), delivery -> {
                baton.lock("stock").acquire().release();
                Thread.sleep(20);
                handled.add(fixture.clock().instant());
            });
            fixture.advance(ofMinutes(1));
            assertThat(handled).hasSize(2);
            assertThat(handled.get(1))
                    .as("the clock waits for the second once it can start")
                    .isEqualTo(handled.get(0));
        } finally {
            oneThread.shutdown();
        }
    }

    @Test
    void workOfSeveralClientsAndTheirOwnExecutorsRunsInOrder(Baton baton, BatonFixture fixture) {
        ExecutorService executor = Executors.newFixedThreadPool(2);
        try {
            Baton other = fixture.connect(settings -> settings.executor(executor));
            jobs(other).work(WorkerOptions.defaults().withExecutor(executor), delivery -> {
                Thread.sleep(20);
                events.add(delivery.payload());
            });
            jobs(baton).sendAfter("first", ofSeconds(10));
            other.lock("brief", LeaseOptions.fixedTerm(ofSeconds(15))).acquire().onLost(() -> events.add("second"));
            jobs(baton).sendAfter("third", ofSeconds(16));
            fixture.advance(ofSeconds(17));
            assertThat(events).containsExactly("first", "second", "third");
        } finally {
            executor.shutdown();
        }
    }

    @Test
    void clockGoesOnWhileAHandlerWaitsForBaton(Baton baton, BatonFixture fixture) {
        Lease blocking =
                baton.lock("stock", LeaseOptions.fixedTerm(ofMinutes(2))).acquire();
        jobs(baton).work(WorkerOptions.defaults(), delivery -> {
            baton.lock("stock").acquire().release();
            events.add("handled");
        });
        jobs(baton).send("count");
        fixture.advance(ofMinutes(1));
        assertThat(events).isEmpty();
        fixture.advance(ofMinutes(2));
        assertThat(blocking.isHeld()).isFalse();
        assertThat(events).containsExactly("handled");
    }

    @Test
    void clockGoesOnBesideAHandlerThatHangsUntilItsTimeout(Baton baton, BatonFixture fixture) {
        WorkQueue<String> once =
                baton.queue("once", PayloadCodec.utf8(), QueueOptions.defaults().withMaxAttempts(1));
        once.work(WorkerOptions.defaults().withTimeout(ofMinutes(1)), delivery -> new CountDownLatch(1).await());
        once.send("hangs");
        fixture.advance(ofMinutes(2));
        assertThat(once.stats().dead()).isOne();
    }

    @Test
    @Timeout(value = 1, unit = MINUTES, threadMode = SEPARATE_THREAD)
    void closingDoesNotSitOutTheGracePeriodOfAHandlerThatWaits() {
        BatonFixture fixture = new BatonFixture();
        Baton baton = fixture.baton;
        baton.lock("stock").acquire();
        jobs(baton).work(WorkerOptions.defaults().withGracePeriod(ofMinutes(2)), delivery -> {
            try {
                baton.lock("stock").acquire().release();
            } catch (WaitInterruptedException e) {
                events.add("interrupted");
            }
        });
        jobs(baton).send("count");
        fixture.advance(ZERO);
        fixture.close();
        assertThat(events).containsExactly("interrupted");
    }

    @Test
    void idleWorkersHaveHandledAllThatIsDue(Baton baton, BatonFixture fixture) {
        jobs(baton).work(WorkerOptions.defaults().withConcurrency(4), delivery -> {
            if (delivery.payload().startsWith("page")) {
                jobs(baton).send("link of " + delivery.payload());
            }
            events.add(delivery.payload());
        });
        IntStream.range(0, 50).forEach(i -> jobs(baton).send("page " + i));
        jobs(baton).sendAfter("not due", ofHours(1));
        fixture.awaitIdle();
        assertThat(events).hasSize(100);
        assertThat(jobs(baton).stats().inFlight()).isZero();
    }

    @Test
    void crashedClientKeepsWhatItHeldUntilThatRunsOut(Baton baton, BatonFixture fixture) throws InterruptedException {
        Baton doomed = fixture.connect(settings -> {});
        Lease lease = doomed.lock("job").acquire();
        CountDownLatch started = new CountDownLatch(1);
        jobs(doomed).work(WorkerOptions.defaults(), delivery -> {
            started.countDown();
            new CountDownLatch(1).await();
        });
        jobs(baton).send("work");
        started.await();

        fixture.crash(doomed);
        jobs(baton).work(WorkerOptions.defaults(), delivery -> events.add("attempt " + delivery.attempt()));
        fixture.advance(ZERO);
        assertThat(lease.isHeld()).isFalse();
        assertThat(baton.lock("job").tryAcquire()).isEmpty();
        assertThat(events).isEmpty();

        fixture.advance(ofMinutes(2));
        assertThat(baton.lock("job").tryAcquire()).isPresent();
        assertThat(events).containsExactly("attempt 2");
        assertThatThrownBy(() -> doomed.counter("views").get()).isInstanceOf(BatonClosedException.class);
        assertThatThrownBy(() -> fixture.reconnect(doomed)).hasMessageContaining("crashed");
    }

    @Test
    void clientThatIsCutOffLosesItsLeadershipAndStandsAgain(Baton baton, BatonFixture fixture) {
        Baton first = fixture.connect(settings -> {});
        stand(first, "ann", fixture);
        stand(baton, "bob", fixture);
        fixture.cutOff(first);
        assertThatThrownBy(() -> first.counter("views").add(1)).isInstanceOf(UnavailableException.class);
        fixture.advance(ofMinutes(1));
        assertThat(events).containsExactly("ann leads", "ann stops", "bob leads");

        fixture.reconnect(first);
        fixture.advance(ofSeconds(5));
        assertThat(first.counter("views").add(1)).isOne();
        assertThat(baton.election("boss").inspect().waiters()).isOne();
    }

    @Test
    void leadershipCanBeTakenAway(Baton baton, BatonFixture fixture) {
        Baton other = fixture.connect(settings -> {});
        stand(baton, "ann", fixture);
        stand(other, "bob", fixture);
        fixture.loseLeadership(baton.election("boss"));
        assertThat(events).containsExactly("ann leads", "ann stops", "bob leads");

        fixture.cutOff(other);
        fixture.loseLeadership(baton.election("boss"));
        assertThat(events).contains("bob leads").endsWith("ann leads");
    }

    private static WorkQueue<String> jobs(Baton client) {
        return client.queue("jobs", PayloadCodec.utf8());
    }

    private void stand(Baton client, String name, BatonFixture fixture) {
        client.election("boss").stand(name, new LeaderElection.Listener() {
            @Override
            public void onElected(long term) {
                events.add(name + " leads");
            }

            @Override
            public void onRevoked(long term) {
                events.add(name + " stops");
            }
        });
        fixture.advance(ZERO);
    }
}
