package dev.baton.tck.lock;

import static dev.baton.lock.LeaseOptions.fixedTerm;
import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.impatient;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.call.Calls.persist;
import static dev.baton.tck.call.Calls.requireKeysExpire;
import static dev.baton.tck.stage.Need.ALONE;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.PUB_SUB;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.WaitInterruptedException;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockTimeoutException;
import dev.baton.tck.call.Tally;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.history.Property;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for locks. */
public final class LockRules {
    private static final String NAME = "invoice";
    private static final Aim ACQUIRE = Aim.script("lock/acquire");
    // Well below the default term, so that a lease that was left behind cannot lapse within it.
    private static final Duration PATIENCE = ofSeconds(8);

    @Rule(
            id = "LOCK-1",
            on = {STANDALONE, CLUSTER},
            text = "Concurrent tries and releases are linearizable.")
    public void linearizable(Stage stage) {
        Property.calm(stage).check(TryLockTrial.steps(), TryLockTrial::new);
    }

    @Rule(
            id = "LOCK-2",
            on = {STANDALONE, CLUSTER},
            text =
                    "As clients wait, give up, release and let leases lapse, no two valid leases overlap, tokens rise, and nothing is left held.")
    public void exclusive(Stage stage) {
        Property.calm(stage).check(LeaseTrial.steps(), LeaseTrial::new);
    }

    @Rule(
            id = "LOCK-3",
            on = {STANDALONE, CLUSTER},
            text = "That holds when requests and replies are lost, late or repeated.")
    public void exclusiveUnderFaults(Stage stage) {
        Property.underFaults(stage).check(LeaseTrial.steps(), LeaseTrial::new);
    }

    @Rule(
            id = "LOCK-4",
            scenario = "L1",
            text =
                    "A holder that releases after the lock went to another is told that it had lost it, and the other still holds.")
    public void staleRelease(Stage stage) {
        Kind.each(stage, kind -> {
            Baton first = stage.client();
            DistributedLock second = kind.rival(stage.client());
            Lease lapsed = kind.of(first, fixedTerm(ofSeconds(1))).acquire();
            requireHarmless(kind, lapsed, second);

            Lease forgotten = kind.of(first).acquire();
            forget(stage, kind.name());
            requireHarmless(kind, forgotten, second);
        });
    }

    private static void requireHarmless(Kind kind, Lease stale, DistributedLock lock) {
        Lease current = lock.acquireWithin(PATIENCE);
        assertThat(current.fencingToken(kind.name())).isGreaterThan(stale.fencingToken(kind.name()));
        assertThat(List.of(stale.release(), stale.release())).containsOnly(false);
        assertThat(lock.tryAcquire()).isEmpty();
        assertThat(List.of(current.release(), current.release())).containsOnly(true);
    }

    @Rule(
            id = "LOCK-5",
            scenario = "L2",
            text = "An acquire that is cancelled, interrupted or timed out just as it is granted leaves the lock free.")
    public void abandonedAcquire(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            DistributedLock lock = kind.of(link.client());
            DistributedLock other = kind.rival(stage.client());

            Fault reply = link.holdReply(ACQUIRE);
            CompletableFuture<Lease> cancelled = lock.async().acquire();
            reply.awaitStruck();
            assertThat(cancelled.cancel(true)).isTrue();
            reply.release();
            other.acquireWithin(PATIENCE).release();

            reply = link.holdReply(ACQUIRE);
            CompletableFuture<Thread> thread = new CompletableFuture<>();
            Future<Boolean> keptFlag = stage.background(() -> {
                thread.complete(Thread.currentThread());
                assertThatThrownBy(lock::acquire).isInstanceOf(WaitInterruptedException.class);
                return Thread.interrupted();
            });
            reply.awaitStruck();
            outcome(thread).interrupt();
            assertThat(outcome(keptFlag)).isTrue();
            reply.release();
            other.acquireWithin(PATIENCE).release();

            Link slow = stage.link();
            DistributedLock hasty = kind.of(impatient(stage, slow));
            Fault never = slow.holdReply(ACQUIRE);
            assertThatThrownBy(hasty::tryAcquire)
                    .isInstanceOfAny(OutcomeUnknownException.class, UnavailableException.class);
            never.release();
            try (Lease held = other.acquireWithin(PATIENCE)) {
                assertThatThrownBy(() -> lock.acquireWithin(ofMillis(20))).isInstanceOf(LockTimeoutException.class);
                assertThat(held.release()).isTrue();
            }
            other.acquireWithin(PATIENCE).release();
        });
    }

    @Rule(
            id = "LOCK-6",
            scenario = "L3",
            text =
                    "An acquire or a release whose reply is dropped takes effect once, and its caller gets the first answer.")
    public void droppedReplies(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            DistributedLock lock = kind.of(link.client());
            DistributedLock other = kind.rival(stage.client());
            link.dropReply(ACQUIRE);
            Lease lease = lock.tryAcquire().orElseThrow();
            assertThat(other.tryAcquire()).isEmpty();
            link.dropReply(Aim.script("lock/release"));
            assertThat(lease.release()).isTrue();
            assertThat(other.tryAcquire().orElseThrow().fencingToken(kind.name()))
                    .isGreaterThan(lease.fencingToken(kind.name()));
        });
    }

    @Rule(
            id = "LOCK-7",
            scenario = "L4",
            text =
                    "A holder that is cut off knows that it no longer holds before another is granted the lock, and onLost runs once.")
    public void cutOff(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            DistributedLock other = kind.rival(stage.client());
            Lease lease = kind.of(link.client(), renewing(ofSeconds(2))).acquire();
            AtomicInteger losses = new AtomicInteger();
            lease.onLost(losses::incrementAndGet);
            link.cutOff();
            stage.await("another is granted the lock", () -> other.tryAcquire().isPresent());
            assertThat(lease.isHeld()).isFalse();
            stage.await("onLost runs", () -> losses.get() > 0);
            link.heal();
            assertThat(persist(stage, lease::release)).isFalse();
            assertThat(lease.isHeld()).isFalse();
            assertThat(losses).hasValue(1);
        });
    }

    @Rule(
            id = "LOCK-8",
            text =
                    "A lease counts from when it was asked for, so a reply that comes after its term gives no valid lease.")
    public void lateReply(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            DistributedLock lock = kind.of(link.client(), fixedTerm(ofMillis(500)));
            DistributedLock other = kind.rival(stage.client());
            Fault reply = link.holdReply(ACQUIRE);
            var valid = lock.async()
                    .tryAcquire()
                    .handle((lease, failure) ->
                            lease != null && lease.filter(Lease::isHeld).isPresent());
            reply.awaitStruck();
            stage.await("another is granted the lock", () -> other.tryAcquire().isPresent());
            reply.release();
            assertThat(outcome(valid)).isFalse();
        });
    }

    @Rule(
            id = "LOCK-9",
            scenario = "L5",
            text = "A lease renews itself past its term, through an outage of a third of that term.")
    public void survivesAnOutage(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            Lease lease = kind.of(link.client(), renewing(ofSeconds(6))).acquire();
            stage.pass(ofMillis(500));
            link.cutOff();
            stage.pass(ofSeconds(2));
            link.heal();
            stage.pass(ofMillis(3600));
            assertThat(lease.isHeld()).isTrue();
            assertThat(kind.rival(stage.client()).tryAcquire()).isEmpty();
            assertThat(lease.release()).isTrue();
        });
    }

    @Rule(
            id = "LOCK-10",
            text = "A lease is lost when its fixed term ends, or at the next renewal if the server has forgotten it.")
    public void loss(Stage stage) {
        Baton client = stage.client();
        long start = stage.nanoTime();
        Lease fixed = client.lock("fixed", fixedTerm(ofSeconds(1))).acquire();
        outcome(lossOf(fixed));
        assertThat(ofNanos(stage.nanoTime() - start)).isGreaterThan(ofMillis(900));
        assertThat(fixed.isHeld()).isFalse();
        outcome(lossOf(fixed));

        Lease forgotten = client.lock(NAME, renewing(ofSeconds(2))).acquire();
        forget(stage, NAME);
        stage.await("the loss is noticed", () -> !forgotten.isHeld());
        outcome(lossOf(forgotten));
    }

    @Rule(
            id = "LOCK-11",
            scenario = "L6 L7",
            text = "Any thread can release a lease, even an interrupted one, which keeps its flag.")
    public void releasedByAnyThread(Stage stage) {
        Kind.each(stage, kind -> {
            DistributedLock lock = kind.of(stage.client());
            Lease lease = lock.acquire();
            assertThat(outcome(stage.background(() -> {
                        Thread.currentThread().interrupt();
                        return List.of(lease.release(), Thread.interrupted());
                    })))
                    .containsOnly(true);
            assertThat(kind.rival(stage.client()).tryAcquire()).isPresent();
        });
    }

    @Rule(
            id = "LOCK-12",
            scenario = "L7",
            text =
                    "The Lock view is reentrant for one client, name and thread, only that thread can unlock it, and it reports a lost lease.")
    @SuppressWarnings("LockNotBeforeTry") // the stage closes the client, which releases the lock
    public void lockView(Stage stage) {
        Baton client = stage.client();
        Lock view = client.lock(NAME).asLock();
        Lock foreign = stage.client().lock(NAME).asLock();
        view.lock();
        assertThat(client.lock(NAME).asLock().tryLock()).isTrue();
        assertThat(outcome(stage.background(() -> view.tryLock(10, TimeUnit.MILLISECONDS))))
                .isFalse();
        assertThat(outcome(stage.background(() -> catchThrowable(view::unlock))))
                .isInstanceOf(IllegalMonitorStateException.class);
        view.unlock();
        assertThat(foreign.tryLock()).isFalse();
        view.unlock();
        assertThatThrownBy(view::unlock).isInstanceOf(IllegalMonitorStateException.class);

        foreign.lock();
        forget(stage, NAME);
        assertThatThrownBy(foreign::unlock).isInstanceOf(LeaseLostException.class);
    }

    @Rule(
            id = "LOCK-13",
            text =
                    "Waiters are served in the order that they reached the server, and tryAcquire does not jump the line.")
    public void firstComeFirstServed(Stage stage) {
        Tally tally = new Tally(stage);
        List<Baton> clients =
                Stream.generate(() -> tally.client(stage.link())).limit(2).toList();
        DistributedLock outsider = stage.client().lock(NAME);
        Lease lease = outsider.acquire();
        List<CompletableFuture<Lease>> line = new ArrayList<>();
        for (int client : new int[] {0, 1, 1, 0, 1}) {
            line.add(clients.get(client).lock(NAME).async().acquire());
            tally.await("lock/acquire", line.size());
        }
        while (!line.isEmpty()) {
            assertThat(lease.release()).isTrue();
            assertThat(outsider.tryAcquire()).isEmpty();
            stage.await("a waiter is served", () -> line.stream().anyMatch(Future::isDone));
            assertThat(line.get(0)).as("the first in line").isDone();
            lease = outcome(line.remove(0));
        }
    }

    @Rule(
            id = "LOCK-14",
            scenario = "L8",
            needs = {PUB_SUB, ALONE},
            text =
                    "Thousands of waiters in one client are all served, on one subscription and a fixed number of threads.")
    public void manyWaiters(Stage stage) {
        int count = stage.full() ? 5000 : 1000;
        Baton holder = stage.client();
        List<Lease> held =
                many(count, i -> Kind.at(i).rival(holder, NAME + i).async().acquire());
        Tally tally = new Tally(stage);
        Link link = stage.link();
        Baton client = tally.client(link);
        int threads = Thread.getAllStackTraces().size();
        var waiters = IntStream.range(0, count)
                .mapToObj(i -> Kind.at(i)
                        .of(client, NAME + i, LeaseOptions.defaults())
                        .async()
                        .acquire())
                .toList();
        tally.await("lock/acquire", count);
        stage.await("the client subscribes", () -> link.subscriptions() > 0);
        assertThat(link.subscriptions()).isOne();
        assertThat(Thread.getAllStackTraces().size() - threads)
                .isLessThan(50 + 4 * Runtime.getRuntime().availableProcessors());
        assertThat(many(count, i -> held.get(i).async().release())).containsOnly(true);
        assertThat(outcomes(waiters)).allMatch(Lease::isHeld);
    }

    @Rule(
            id = "LOCK-15",
            scenario = "L9",
            needs = PUB_SUB,
            text = "A waiter whose wake-up is lost still gets the lock, at its next poll.")
    public void lostWakeUp(Stage stage) {
        Kind.each(stage, kind -> {
            Lease first = kind.rival(stage.client()).acquire();
            Link link = stage.link();
            CompletableFuture<Lease> waiter = subscribedWaiter(stage, link, kind);
            Fault loss = link.loseMessages();
            first.release();
            loss.awaitStruck();
            long start = stage.nanoTime();
            assertThat(outcome(waiter).isHeld()).isTrue();
            assertThat(ofNanos(stage.nanoTime() - start)).isLessThan(ofSeconds(5));
        });
    }

    @Rule(
            id = "LOCK-16",
            scenario = "L9",
            needs = PUB_SUB,
            text =
                    "A wake-up that arrives after its grant has lapsed gives no lease, and the waiter joins the line again.")
    public void lateWakeUp(Stage stage) {
        Kind.each(stage, kind -> {
            DistributedLock rival = kind.rival(stage.client());
            Lease first = rival.acquire();
            Link link = stage.link();
            CompletableFuture<Lease> waiter = subscribedWaiter(stage, link, kind);
            Fault delay = link.delayMessages();
            link.stall();
            first.release();
            Lease second = rival.acquireWithin(PATIENCE);
            link.heal();
            delay.release();
            stage.pass(ofMillis(200));
            assertThat(waiter).isNotDone();
            assertThat(second.release()).isTrue();
            assertThat(outcome(waiter).fencingToken(kind.name())).isGreaterThan(second.fencingToken(kind.name()));
        });
    }

    @Rule(
            id = "LOCK-17",
            scenario = "L11",
            text = "A lock's keys expire after its last use, and a later token is still higher.")
    public void keysExpire(Stage stage) {
        Baton client = stage.client();
        long first = client.lock(NAME).callLocked(PATIENCE, Lease::fencingToken);
        many(
                stage.full() ? 100_000 : 300,
                i -> Kind.at(i)
                        .of(client, NAME + i, LeaseOptions.defaults())
                        .async()
                        .acquire()
                        .thenCompose(lease -> lease.async().release()));
        requireKeysExpire(stage, ofMinutes(2));
        forget(stage, NAME);
        assertThat(client.lock(NAME).acquire().fencingToken()).isGreaterThan(first);
    }

    @Rule(
            id = "LOCK-18",
            scenario = "A6",
            text =
                    "A late copy of an acquire does not bring back a released lease, and a late copy of a release does not disturb the next holder.")
    public void lateCopies(Stage stage) {
        Kind.each(stage, kind -> {
            Link link = stage.link();
            DistributedLock lock = kind.of(link.client());
            Fault acquire = link.copyRequest(ACQUIRE);
            Fault release = link.copyRequest(Aim.script("lock/release"));
            assertThat(lock.acquire().release()).isTrue();
            acquire.release();
            DistributedLock rival = kind.rival(stage.client());
            Lease next = rival.tryAcquire().orElseThrow();
            release.release();
            assertThat(rival.tryAcquire()).isEmpty();
            assertThat(next.release()).isTrue();
        });
    }

    @Rule(
            id = "LOCK-19",
            needs = MOVABLE_CLOCK,
            text = "While a lock is in use, its tokens rise even if the server's clock is set back.")
    public void clockSetBack(Stage stage) {
        DistributedLock lock = stage.client().lock(NAME);
        Lease first = lock.acquire();
        first.release();
        stage.shiftServerClock(ofHours(-1));
        assertThat(persist(stage, lock::acquire).fencingToken()).isGreaterThan(first.fencingToken());
    }

    /** Returns a wait on the link that has reached the server, and that a release will wake. */
    private static CompletableFuture<Lease> subscribedWaiter(Stage stage, Link link, Kind kind) {
        Tally tally = new Tally(stage);
        CompletableFuture<Lease> waiter = kind.of(tally.client(link)).async().acquire();
        tally.await("lock/acquire", 1);
        stage.await("the client subscribes", () -> link.subscriptions() > 0);
        return waiter;
    }

    static CompletableFuture<Boolean> lossOf(Lease lease) {
        CompletableFuture<Boolean> lost = new CompletableFuture<>();
        lease.onLost(() -> lost.complete(true));
        return lost;
    }

    /** Does to the rule's keys what a restart without persistence does. */
    private static void forget(Stage stage, String name) {
        stage.keys().keySet().stream()
                .filter(key -> key.contains("{" + name))
                .forEach(key -> stage.command("DEL", key));
    }
}
