package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.Ledger;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Bugs that need a rare order of events, each as the few steps that show it. */
class FoundBugsTest {
    private static final LeaseOptions TERM = LeaseOptions.renewing(Duration.ofSeconds(3));
    private static final int PERMITS = 3;
    private static final int SEEDS_OF_A_RACE = 5;

    /** After this long, a client's next write names the process that it expects, whatever its kind. */
    private static final long SETTINGS_FALL_DUE = 60 * MILLISECOND;

    @Test
    void restoredLeaseLeavesTheLineThatTheSnapshotHasItIn() {
        tell(run -> {
            DistributedLock.Async lock = run.survivor().baton.lock("job", TERM).async();
            Lease lease = restartWithHolderInLine(run, lock, waited -> waited);
            run.runUntil(run.now() + SECOND);
            assertThat(run.calls.await("inspect", lock.inspect()).waiters()).isZero();
            assertThat(lease.isHeld()).isTrue();
        });
    }

    @Test
    void importDoesNotTakeANewGrantToTheExportedLeasesPlaceInLine() {
        tell(run -> {
            Baton baton = run.survivor().baton;
            DistributedLock.Async lock = baton.lock("job", TERM).async();
            String text = restartWithHolderInLine(
                    run,
                    lock,
                    waited -> run.calls.await("export", waited.async().export()));
            run.runUntil(run.now() + 4 * SECOND);
            assertThat(run.calls.await("tryAcquire", lock.tryAcquire()))
                    .as("The lock is handed to the snapshot's waiter")
                    .isEmpty();
            assertThat(run.calls.await("importLease", baton.async().importLease(text)))
                    .isEmpty();
        });
    }

    @Test
    void handedLeaseIsImportedOrDowngradedBeforeItsFirstRenewal() {
        tell(run -> {
            Baton baton = run.survivor().baton;
            DistributedReadWriteLock lock = baton.readWriteLock("catalog", TERM);
            DistributedLock.Async write = lock.writeLock().async();
            Lease first = run.calls.await("write", write.acquire());
            CompletableFuture<Optional<Lease>> imported = write.acquire()
                    .thenCompose(handed -> handed.async().export())
                    .thenCompose(baton.async()::importLease);
            run.runUntil(run.now() + SECOND / 2);
            CompletableFuture<Lease> downgraded = write.acquire().thenCompose(lock.async()::downgrade);
            run.runUntil(run.now() + SECOND / 2);
            run.calls.await("release", first.async().release());
            Lease second = run.calls.await("importLease", imported).orElseThrow();
            run.calls.await("release", second.async().release());
            assertThat(run.calls.await("downgrade", downgraded).isHeld()).isTrue();
        });
    }

    @Test
    void readersAreRestoredInAnyOrderOverAWriterThatOnlyTheSnapshotHas() {
        tell(run -> {
            ClientProcess slow = run.clients.get(1);
            DistributedReadWriteLock lock = run.survivor().baton.readWriteLock("catalog", TERM);
            Lease writer = run.calls.await("write", lock.writeLock().async().acquire());
            run.network.server.save();
            run.calls.await("release", writer.async().release());
            Lease first = run.calls.await(
                    "read",
                    slow.baton.readWriteLock("catalog", TERM).readLock().async().acquire());
            Lease second = run.calls.await("read", lock.readLock().async().acquire());
            run.network.server.restart();
            slow.pauseUntil(run.now() + SECOND);
            run.runUntil(run.now() + 5 * SECOND);
            assertThat(List.of(first, second)).allMatch(Lease::isHeld);
        });
    }

    @Test
    void permitsAreRestoredInAnyOrderOverHoldersThatOnlyTheSnapshotHas() {
        tell(run -> {
            ClientProcess slow = run.clients.get(1);
            List<Lease> gone = takePermits(run, run.survivor(), PERMITS);
            run.network.server.save();
            gone.forEach(lease -> run.calls.await("release", lease.async().release()));
            List<Lease> leases = takePermits(run, slow, 2);
            leases.addAll(takePermits(run, run.survivor(), PERMITS - 2));
            run.network.server.restart();
            slow.pauseUntil(run.now() + SECOND);
            run.runUntil(run.now() + 5 * SECOND);
            assertThat(leases).allMatch(Lease::isHeld);
        });
    }

    @Test
    void restoredPermitsLeaveRoomForOneThatWasGrantedBeforeAFlushWasNoticed() {
        tell(run -> {
            ClientProcess slow = run.clients.get(1);
            List<Lease> leases = takePermits(run, run.survivor(), PERMITS - 1);
            leases.addAll(takePermits(run, slow, 1));
            run.runUntil(run.now() + SECOND / 4);
            run.network.server.deleteKeys("");
            slow.pauseUntil(run.now() + SECOND);
            leases.addAll(takePermits(run, run.survivor(), 1));
            run.runUntil(run.now() + 5 * SECOND);
            assertThat(leases).map(Lease::isHeld).containsExactly(true, true, false, true);
        });
    }

    @Test
    void readerIsNotRestoredBesideAWriterThatWasGrantedBeforeAFlushWasNoticed() {
        tell(run -> {
            DistributedReadWriteLock lock = run.survivor().baton.readWriteLock("catalog", TERM);
            Lease reader = run.calls.await("read", lock.readLock().async().acquire());
            run.runUntil(run.now() + SECOND / 4);
            run.network.server.deleteKeys("");
            Lease writer = run.calls.await("write", lock.writeLock().async().acquire());
            run.runUntil(run.now() + 5 * SECOND);
            assertThat(List.of(reader, writer)).map(Lease::isHeld).containsExactly(false, true);
        });
    }

    @Test
    void importedLeaseIsRestoredOverASnapshotThatHasItsExporterAndAWaiter() {
        tell(run -> {
            Baton baton = run.survivor().baton;
            DistributedLock.Async lock = baton.lock("job", TERM).async();
            Lease exported = run.calls.await("acquire", lock.acquire());
            CompletableFuture<Lease> waiting = lock.acquire();
            String text = run.calls.await("export", exported.async().export());
            run.runUntil(run.now() + SECOND / 2);
            run.network.server.save();
            Lease imported = run.calls
                    .await("importLease", baton.async().importLease(text))
                    .orElseThrow();
            run.network.server.restart();
            run.runUntil(run.now() + 5 * SECOND);
            assertThat(imported.isHeld()).isTrue();
            assertThat(waiting).isNotDone();
        });
    }

    @Test
    void repeatedClaimSkipsAMessageWhoseBodyWasDeleted() {
        tell(run -> {
            WorkQueue.Async<String> queue = queueWithAMessage(run, QueueOptions.defaults());
            run.faults.add(new Fault(Fault.Kind.LOST_REPLIES, null, run.now(), run.now() + SECOND / 2, 100));
            run.scheduler.after(2 * Bounds.LATENCY, () -> run.network.server.deleteKeys(":bodies"));
            assertThat(run.calls.await("poll", queue.poll())).isEmpty();
        });
    }

    @Test
    void repeatedClaimOfAMessageThatHasTimedOutIsNotDueAfterItsDelivery() {
        tell(run -> {
            QueueOptions brief = QueueOptions.defaults().withVisibilityTimeout(Duration.ofMillis(100));
            WorkQueue.Async<String> queue = queueWithAMessage(run, brief);
            WorkQueue.Async<String> other =
                    run.clients.get(1).baton.queue("jobs", PayloadCodec.utf8()).async();
            run.calls.await("send", queue.send("next"));
            run.faults.add(new Fault(Fault.Kind.LOST_REPLIES, run.survivor(), run.now(), run.now() + SECOND / 2, 100));
            CompletableFuture<Optional<Delivery<String>>> repeated = queue.poll();
            run.runUntil(run.now() + SECOND / 4);
            // This poll makes the first message due again, and takes the one that has waited longer.
            assertThat(run.calls.await("poll", other.poll()).map(Delivery::payload))
                    .contains("next");
            Delivery<String> delivery = run.calls.await("poll", repeated).orElseThrow();
            assertThat(delivery.attempt()).isOne();
            assertThat(delivery.dueAt()).isBeforeOrEqualTo(delivery.deliveredAt());
        });
    }

    @Test
    void repeatedClaimSaysSinceWhenItsMessageIsHidden() {
        tell(run -> {
            WorkQueue.Async<String> queue = queueWithAMessage(run, QueueOptions.defaults());
            long polledAt = run.now();
            run.faults.add(new Fault(Fault.Kind.LOST_REPLIES, null, polledAt, polledAt + SECOND / 2, 100));
            Delivery<String> delivery = run.calls.await("poll", queue.poll()).orElseThrow();
            assertThat(run.now()).isGreaterThan(polledAt + SECOND / 2);
            assertThat(Scheduler.timeOf(delivery.deliveredAt()))
                    .isBetween(polledAt - 2 * MILLISECOND, polledAt + 2 * Bounds.LATENCY);
        });
    }

    @Test
    void firstWriteOfAClientWhoseClockIsAheadCannotLandAfterItsTimeout() {
        tell(run -> {
            ClientProcess ahead = new ClientProcess(run, "ahead", 6 * SECOND);
            run.calls.await(
                    "load the script",
                    run.survivor().baton.counter("other").async().add(1));
            run.runUntil(SECOND);
            // The write arrives after its timeout, and just after the client's own clock says that it was sent.
            run.faults.add(new Fault(Fault.Kind.SERVER_PAUSE, null, SECOND, 7 * SECOND + SECOND / 10, 100));
            CompletableFuture<Long> sum = ahead.baton.counter("visits").async().add(1);
            run.runUntil(10 * SECOND);
            assertThat(sum).isCompletedExceptionally();
            assertThat(run.calls.await(
                            "get", ahead.baton.counter("visits").async().get()))
                    .isZero();
        });
    }

    @Test
    void firstReadOfBalancesBehindAFenceEndsWithinOneCallTimeout() {
        tell(run -> {
            ClientProcess reader = run.clients.get(1);
            Ledger bank = run.survivor().baton.ledger("bank");
            run.calls.await("raise the fence", bank.journal().async().enable(10));
            run.calls.await(
                    "load the script", reader.baton.ledger("other").async().balance("ann"));
            long from = run.now();
            // The call that meets the fence is slow, and the one that follows is lost.
            run.faults.add(new Fault(Fault.Kind.SERVER_PAUSE, null, from, from + reader.callTimeout / 2, 100));
            CompletableFuture<?> balance = reader.baton.ledger("bank").async().balance("ann");
            run.runUntil(from + reader.callTimeout / 2);
            run.faults.add(new Fault(Fault.Kind.LOST_REQUESTS, reader, run.now(), from + 2 * reader.callTimeout, 100));
            run.runUntil(from + reader.callTimeout + Bounds.LATENCY);
            assertThat(balance).isCompletedExceptionally();
        });
    }

    @Test
    void repeatedClaimDoesNotVouchForAServerThatHasRestarted() {
        assertNoSecondHolderAfter(run -> {
            WorkQueue.Async<String> queue = queueWithAMessage(run, QueueOptions.defaults());
            run.runUntil(run.now() + SETTINGS_FALL_DUE);
            run.faults.add(
                    new Fault(Fault.Kind.LOST_REPLIES, run.survivor(), run.now(), run.now() + 2 * MILLISECOND, 100));
            CompletableFuture<?> poll = queue.poll();
            runUntil(run, "the claim runs", () -> run.network.server.hasKeyEndingIn(":taken"));
            restartWithoutTheLease(run);
            run.calls.await("poll", poll);
        });
    }

    @Test
    void keyThatIsGivenBackDoesNotVouchForAServerThatHasRestarted() {
        assertNoSecondHolderAfter(run -> {
            Deduplicator.Async events = run.survivor()
                    .baton
                    .deduplicator("events", Duration.ofMinutes(1))
                    .async();
            CompletableFuture<?> first = events.firstSeen("event");
            runUntil(run, "the key is taken", () -> run.network.server.hasKeyEndingIn("event}"));
            run.survivor().pauseUntil(run.now() + SETTINGS_FALL_DUE);
            run.runUntil(run.now() + SETTINGS_FALL_DUE - 1);
            restartWithoutTheLease(run);
            first.cancel(false);
            runUntil(run, "it is given back", () -> !run.network.server.hasKeyEndingIn("event}"));
            run.runUntil(run.now() + MILLISECOND);
        });
    }

    /** The story restarts the server and makes some call. A busy client's next call may rely on that one's check. */
    private static void assertNoSecondHolderAfter(Consumer<Simulation> story) {
        for (long seed = 0; seed < SEEDS_OF_A_RACE; seed++) {
            Trace trace = Simulation.run(seed, false, run -> {
                Lease held = run.calls.await(
                        "acquire",
                        run.clients.get(1).baton.lock("job", TERM).async().acquire());
                // A client shares checks only once it has been busy, and has found that one server has every key.
                for (int i = 0; i < 10; i++) {
                    run.calls.await(
                            "acquire",
                            run.survivor().baton.lock("other" + i).async().acquire());
                }
                run.runUntil(run.now() + SECOND / 2);
                story.accept(run);
                CompletableFuture<Optional<Lease>> second =
                        run.survivor().baton.lock("job", TERM).async().tryAcquire();
                run.runUntil(run.now() + SECOND / 2);
                assertThat(held.isHeld()).isTrue();
                assertThat(second.getNow(Optional.empty())).isEmpty();
            });
            assertThat(trace.violation()).as("seed %s", seed).isEmpty();
        }
    }

    /** The holder is slow to notice, and the script that grants locks is soon there again. */
    private static void restartWithoutTheLease(Simulation run) {
        run.network.server.deleteKeys(":lock:{job}");
        run.network.server.save();
        run.network.server.restart();
        run.network.server.loadScript(Script.LOCK_ACQUIRE.digest(), Script.LOCK_ACQUIRE.source());
        run.clients.get(1).pauseUntil(run.now() + SECOND);
    }

    private static void runUntil(Simulation run, String what, BooleanSupplier condition) {
        run.runUntil(condition, run.now() + SECOND, () -> "Expected that " + what);
    }

    private static List<Lease> takePermits(Simulation run, ClientProcess client, int count) {
        DistributedLock.Async permit =
                client.baton.semaphore("pool", PERMITS, TERM).withPermits(1).async();
        List<Lease> leases = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            leases.add(run.calls.await("tryAcquire", permit.tryAcquire()).orElseThrow());
        }
        return leases;
    }

    /** Its first poll loads the script, so that the next takes one request. */
    private static WorkQueue.Async<String> queueWithAMessage(Simulation run, QueueOptions options) {
        WorkQueue.Async<String> queue =
                run.survivor().baton.queue("jobs", PayloadCodec.utf8(), options).async();
        run.calls.await("poll", queue.poll());
        run.calls.await("send", queue.send("job"));
        return queue;
    }

    /** Takes a snapshot while a caller waits, lets that caller use its lease, and goes back to the snapshot. */
    private static <T> T restartWithHolderInLine(Simulation run, DistributedLock.Async lock, Function<Lease, T> use) {
        Lease first = run.calls.await("acquire", lock.acquire());
        CompletableFuture<Lease> waiting = lock.acquire();
        run.runUntil(run.now() + SECOND / 2);
        run.network.server.save();
        run.calls.await("release", first.async().release());
        T result = use.apply(run.calls.await("acquire", Bounds.WAKE_UP, waiting));
        run.network.server.restart();
        return result;
    }

    private static void tell(Consumer<Simulation> story) {
        assertThat(Simulation.run(0, false, story).violation()).isEmpty();
    }
}
