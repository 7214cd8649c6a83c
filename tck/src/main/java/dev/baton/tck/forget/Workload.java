package dev.baton.tck.forget;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.tck.fault.Link;
import dev.baton.tck.forget.Audit.Finding;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Three clients that keep writing and locking while something happens to the servers, and the history of it.
 *
 * <p>Each client has a thread for every {@link WriteKind}, one that waits its turn for a shared lock, and one that keeps
 * a few locks for a while and tries to take the others'. The third client is remote: a rule can cut it off, and then it
 * goes on believing in its leases, and cannot help the server to remember them.
 */
final class Workload {
    private static final String SHARED_LOCK = "turn";
    private static final LeaseOptions TURN = LeaseOptions.renewing(ofSeconds(3));
    private static final int LOCKS_KEPT = 3;
    private static final long LONGEST_BACK_OFF_MILLIS = 400;
    private static final int AUDITORS = 32;

    /** Steps that must succeed to show progress. The first may have been under way, and so proves nothing. */
    private static final int STEPS = 3;

    private record Client(String name, Baton baton) {}

    /** One thread's step. It returns whether the server has answered a write or granted a lock. */
    private interface Step {
        boolean take(Random random);
    }

    private record Caller(Client client, String job, boolean locks, AtomicLong successes, Future<?> thread) {}

    private final Stage stage;
    private final LeaseOptions keeping;
    private final Link remoteLink;
    private final Client first;
    private final Client remote;
    private final List<Caller> callers = new ArrayList<>();
    private final Holds holds = new Holds();
    private final Queue<Write> writes = new ConcurrentLinkedQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private volatile boolean stopped;

    /** Starts clients with the default settings, which keep locks for leases of this term. */
    static Workload guarded(Stage stage, Duration term) {
        return new Workload(stage, term, builder -> {});
    }

    /**
     * Starts clients that accept every loss, under a prefix of their own. Nothing waits for their leases to end, so
     * these are long enough to overlap however slow the machine is.
     */
    static Workload optedOut(Stage stage) {
        return new Workload(
                stage,
                Duration.ofMinutes(5),
                builder -> builder.keyPrefix(stage.prefix() + "-opted-out")
                        .acceptDataLoss(DataLoss.ON_FAILOVER, DataLoss.ON_RESTART));
    }

    private Workload(Stage stage, Duration term, Consumer<Baton.Builder> settings) {
        this.stage = stage;
        keeping = LeaseOptions.renewing(term);
        remoteLink = stage.link();
        first = new Client("first", stage.client(settings));
        remote = new Client("remote", remoteLink.client(settings));
        WriteKind.prepare(first.baton);
        for (Client client : List.of(first, new Client("second", stage.client(settings)), remote)) {
            for (WriteKind kind : WriteKind.values()) {
                start(client, "makes a " + kind, false, random -> write(client, kind));
            }
            Deque<Lease> kept = new ArrayDeque<>();
            start(client, "gets a free lock", true, random -> keepAndContest(client, kept, random));
            start(client, "gets its turn", true, random -> takeTurn(client, random));
        }
    }

    private void start(Client client, String job, boolean locks, Step step) {
        Random random = new Random(stage.seed() * 31 + callers.size());
        AtomicLong successes = new AtomicLong();
        Future<?> thread = stage.background(() -> {
            while (!stopped) {
                Stopwatch watch = Stopwatch.createStarted();
                if (step.take(random)) {
                    successes.incrementAndGet();
                }
                // Slow calls make for longer pauses, so that the load leaves a busy machine room for the servers.
                long backOff = Math.min(3 * watch.elapsed().toMillis(), LONGEST_BACK_OFF_MILLIS);
                Eventually.sleep(ofMillis(backOff + random.nextInt(stage.full() ? 100 : 200)));
            }
            return true;
        });
        callers.add(new Caller(client, job, locks, successes, thread));
    }

    private boolean write(Client client, WriteKind kind) {
        String id = "write-" + ids.incrementAndGet();
        long start = System.nanoTime();
        Write.Outcome outcome = kind.attempt(client.baton, id);
        Write write = new Write(kind, id, client.name, start, System.nanoTime(), outcome);
        writes.add(write);
        return write.wasAnswered();
    }

    private boolean keepAndContest(Client client, Deque<Lease> kept, Random random) {
        List<String> taken = holds.locksOfOthers(client.name);
        if (!taken.isEmpty()) {
            tryLock(client, taken.get(random.nextInt(taken.size()))).ifPresent(this::release);
        }
        Optional<Lease> lease = tryLock(client, "kept-" + ids.incrementAndGet());
        lease.ifPresent(kept::add);
        if (kept.size() > LOCKS_KEPT) {
            release(kept.remove());
        }
        return lease.isPresent();
    }

    private boolean takeTurn(Client client, Random random) {
        // On a busy machine a round takes longer than the short wait, which alone would let no caller through.
        Duration wait = ofSeconds(random.nextBoolean() ? 1 : 10);
        Optional<Lease> lease =
                acquire(client, () -> client.baton.lock(SHARED_LOCK, TURN).tryAcquireWithin(wait));
        if (lease.isPresent()) {
            Eventually.sleep(ofMillis(random.nextInt(20)));
            release(lease.get());
        }
        return lease.isPresent();
    }

    private Optional<Lease> tryLock(Client client, String name) {
        // A failover may lose a release. The shared lock is then taken until that term ends, so it is never a long one.
        LeaseOptions options = name.equals(SHARED_LOCK) ? TURN : keeping;
        return acquire(client, client.baton.lock(name, options)::tryAcquire);
    }

    private Optional<Lease> acquire(Client client, Supplier<Optional<Lease>> call) {
        try {
            Optional<Lease> lease = call.get();
            lease.ifPresent(granted -> holds.begin(client.name, granted));
            return lease;
        } catch (UnavailableException | OutcomeUnknownException holdsNothing) {
            return Optional.empty();
        }
    }

    private void release(Lease lease) {
        holds.end(lease);
        lease.async().release();
    }

    /** Returns a client that is never cut off. */
    Baton client() {
        return first.baton;
    }

    /** Has the remote client ask for a lock on the primary that has {@link WriteKind#KEY}, and keep it if it gets it. */
    Future<Boolean> lockRemotely() {
        return stage.background(() -> tryLock(remote, WriteKind.NAME).isPresent());
    }

    /** Tries once to take the lock of {@link #lockRemotely} with another client, and returns whether that got it. */
    boolean lockLocally() {
        Optional<Lease> lease = tryLock(first, WriteKind.NAME);
        lease.ifPresent(this::release);
        return lease.isPresent();
    }

    void cutOffRemoteClient() {
        remoteLink.cutOff();
    }

    void reconnectRemoteClient() {
        remoteLink.heal();
    }

    /** Tries once to take each lock that another client has. */
    void contestEveryLock() {
        holds.locksOfOthers(first.name).forEach(name -> tryLock(first, name).ifPresent(this::release));
    }

    /** Waits until every client has had answers to its writes, and locks. */
    void awaitProgress() {
        await(caller -> true);
    }

    /** Waits until every client has had answers to its writes. */
    void awaitWrites() {
        await(caller -> !caller.locks);
    }

    /** Waits until the clients but the remote one have had answers to their writes. */
    void awaitLocalWrites() {
        await(caller -> !caller.locks && !caller.client.equals(remote));
    }

    /** Waits until the clients but the remote one have been granted locks. */
    void awaitLocalGrants() {
        await(caller -> caller.locks && !caller.client.equals(remote));
    }

    private void await(Predicate<Caller> concerned) {
        List<Caller> chosen = callers.stream().filter(concerned).toList();
        List<Long> goals =
                chosen.stream().map(caller -> caller.successes.get() + STEPS).toList();
        for (int i = 0; i < chosen.size(); i++) {
            Caller caller = chosen.get(i);
            long goal = goals.get(i);
            stage.await(
                    "the " + caller.client.name + " client " + caller.job,
                    () -> caller.successes.get() >= goal || caller.thread.isDone());
            if (caller.thread.isDone()) {
                Futures.getUnchecked(caller.thread);
            }
        }
    }

    /** Stops the callers, and waits for their last calls. */
    void stop() {
        stopped = true;
        callers.forEach(caller -> Futures.getUnchecked(caller.thread));
    }

    /** Returns the writes that were made wholly between two readings of {@link System#nanoTime}. */
    List<Write> writesBetween(long from, long until) {
        return writes.stream()
                .filter(write -> write.start() >= from && write.end() <= until)
                .toList();
    }

    /** Returns what is wrong with the leases, and with the writes that began after a reading of the clock. */
    List<Finding> audit(long writesFrom) {
        List<Finding> findings = new ArrayList<>(Audit.ofHolds(holds.history()));
        List<Write> audited = writesBetween(writesFrom, System.nanoTime());
        List<Future<List<Finding>>> shares = Lists.partition(audited, audited.size() / AUDITORS + 1).stream()
                .map(share -> stage.background(() ->
                        Audit.ofWrites(share, write -> write.kind().effects(first.baton, write.id()))))
                .toList();
        shares.forEach(share -> findings.addAll(Futures.getUnchecked(share)));
        return findings;
    }
}
