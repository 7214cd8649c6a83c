package dev.baton.junit;

import static java.util.Collections.min;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.embedded.EmbeddedInstance;
import dev.baton.embedded.EmbeddedServer;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.LockStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** One test's hold on its server: the clock, and the faults. */
public final class BatonFixture {
    private static final Duration STEP = Duration.ofMillis(100);
    private static final Duration LONGEST_STEP = Duration.ofMinutes(1);

    private final EmbeddedServer server = EmbeddedServer.create();
    private final Map<Baton, EmbeddedInstance> clients = new ConcurrentHashMap<>();
    final Baton baton = connect(settings -> {});

    BatonFixture() {}

    /** Returns another client of the server, as a second instance would have. It is closed after the test. */
    public Baton connect(Consumer<Baton.Builder> settings) {
        EmbeddedInstance instance = server.newInstance();
        Baton.Builder builder = instance.builder();
        settings.accept(builder);
        Baton client = builder.connect();
        clients.put(client, instance);
        return client;
    }

    /**
     * Moves the clock of the server and its clients forward. Every tick, retry, renewal and callback that falls due on
     * the way has run when it returns. {@link EmbeddedServer#advance} has the details.
     */
    public void advance(Duration time) {
        server.advance(time);
    }

    /** Returns the clock that {@link #advance} moves, in UTC, for the application's own code. */
    public Clock clock() {
        return server.clock();
    }

    /** Waits until the workers have handled every message that is due, as {@link EmbeddedServer#awaitIdle} does. */
    public void awaitIdle() {
        server.awaitIdle();
    }

    /** Takes a lock from its holders, and moves the clock to the end of their terms, by when they know. */
    public void loseLeases(DistributedLock lock) {
        Duration longest = lock.inspect().holders().stream()
                .map(LockStatus.Holder::remaining)
                .max(Duration::compareTo)
                .orElseThrow(() -> new IllegalStateException("Nobody holds " + lock));
        lock.forceRelease();
        advance(longest);
    }

    /**
     * Ends the leader's term. When this returns, the leader has been told and the next candidate has been elected, which
     * is the same one if it stands alone. The clock moves only if the leader cannot be reached.
     */
    public void loseLeadership(LeaderElection election) {
        advance(Duration.ZERO);
        long term = election.leader()
                .orElseThrow(() -> new IllegalStateException("Nobody leads in " + election))
                .fencingToken();
        CompletableFuture<Boolean> released = election.async().forceRelease();
        advance(Duration.ZERO);
        while (election.leader().filter(leader -> leader.fencingToken() == term).isPresent()
                && !released.isCompletedExceptionally()) {
            advance(STEP);
        }
        released.join();
        advance(Duration.ZERO);
    }

    /**
     * Ends a client as if its process had been killed. It releases nothing, so others take over once the clock has
     * passed its leases and deliveries. So that its threads end, its handlers are interrupted and its listeners told.
     */
    public void crash(Baton client) {
        instanceOf(client).crash(client);
        clients.remove(client);
    }

    /** Has one client's calls fail at once with {@link UnavailableException}, while the others go on. */
    public void cutOff(Baton client) {
        instanceOf(client).setCutOff(true);
    }

    /** Ends {@link #cutOff}. */
    public void reconnect(Baton client) {
        instanceOf(client).setCutOff(false);
    }

    /** Has every call fail at once with {@link UnavailableException}. Leases run out if the clock is then moved. */
    public void startOutage() {
        server.setFailing(true);
    }

    /** Lets calls succeed again, on the data as it was. */
    public void endOutage() {
        server.setFailing(false);
    }

    /** A test may end while a handler still waits. The clock then moves, so that its grace period takes no real time. */
    void close() {
        endOutage();
        clients.keySet().forEach(this::reconnect);
        CompletableFuture<?> closed = CompletableFuture.runAsync(
                () -> clients.keySet().forEach(Baton::close), task -> new Thread(task, "baton-test-close").start());
        for (Duration step = STEP; !endsSoon(closed); step = min(List.of(step.multipliedBy(2), LONGEST_STEP))) {
            advance(step);
        }
    }

    private static boolean endsSoon(CompletableFuture<?> closed) {
        return closed.thenApply(any -> true)
                .completeOnTimeout(false, STEP.toMillis(), MILLISECONDS)
                .join();
    }

    private EmbeddedInstance instanceOf(Baton client) {
        EmbeddedInstance instance = clients.get(client);
        if (instance == null) {
            throw new IllegalArgumentException(client + " has crashed, or is not a client of this test");
        }
        return instance;
    }
}
