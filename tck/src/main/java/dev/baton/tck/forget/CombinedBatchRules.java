package dev.baton.tck.forget;

import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.forget.WriteKind.KEY;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.RELAYS;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.tck.call.Bursts;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Cut;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Network;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Calls on different objects that share a script call, on a server that may forget them. */
public final class CombinedBatchRules {
    private static final LeaseOptions LONG_TERM = LeaseOptions.fixedTerm(ofMinutes(5));
    private static final int PERMITS = 100;

    /** The lock of a burst that another client holds. It is far enough back to find company. */
    private static final int TAKEN = Bursts.SIZE - 5;

    @Rule(
            id = "COMBINE-7",
            needs = {OWN_SERVER, RELAYS},
            on = SENTINEL,
            text = "While the replica lags, a combined batch gives no lock and no permit, though it refuses a lock that"
                    + " is taken. When that replica takes over, each call takes effect there, once.")
    void batchesWaitForReplicasAndFollowAFailover(Stage stage) {
        stage.ability(ReplicaWaiter.class);
        stage.ability(FailureDetector.class);
        Deployment servers = stage.deployment();
        Server primary = servers.primary(KEY);
        Server replica = servers.replica(KEY);
        Link link = stage.link();
        Baton client = link.client(builder -> builder.callTimeout(ofMinutes(1)));
        RateLimiter limiter = client.limiter("api", Limit.slidingWindow(PERMITS, ofDays(365)));
        lock(stage.client(), TAKEN).acquireWithin(ofSeconds(10));
        Bursts.awaitCombining(stage, link, client);

        new Network(servers).cutReplication(primary, Cut.STALL);
        List<CompletableFuture<Optional<Lease>>> acquires = startUntilCombined(
                stage, link, "lock/acquire", n -> lock(client, n).async().tryAcquire());
        List<CompletableFuture<Decision>> requests = startUntilCombined(
                stage, link, "limit/acquire", n -> limiter.async().tryAcquire("" + n));
        assertThat(outcome(acquires.get(TAKEN))).isEmpty();
        stage.await(
                "the primary has run them all",
                () -> limiter.peek("" + (requests.size() - 1)).remaining() < PERMITS);
        assertThat(acquires).filteredOn(CompletableFuture::isDone).containsExactly(acquires.get(TAKEN));
        assertThat(requests).noneMatch(CompletableFuture::isDone);

        primary.kill();
        servers.awaitFailover(replica);
        servers.detectFailures(true);
        assertThat(outcomes(requests)).allMatch(Decision::allowed);
        for (int n = 0; n < requests.size(); n++) {
            assertThat(limiter.peek("" + n).remaining()).isEqualTo(PERMITS - 1);
        }
        acquires.remove(TAKEN);
        for (Optional<Lease> answer : outcomes(acquires)) {
            Lease lease = answer.orElseThrow();
            assertThat(client.lock(lease.name()).inspect().holders())
                    .map(LockStatus.Holder::fencingToken)
                    .containsExactly(lease.fencingToken());
        }
    }

    @Rule(
            id = "COMBINE-8",
            needs = OWN_SERVER,
            text = "During the pause after a restart that has forgotten leases, a combined batch grants no lock.")
    void batchesKeepToThePause(Stage stage) {
        Link link = stage.link();
        Baton client = link.client();
        // A pause outlasts the longest term that has been asked for.
        lock(client, TAKEN).acquireWithin(ofSeconds(10)).release();

        stage.server().restartEmpty();
        stage.await(
                "the client is back", () -> answers(lock(client, TAKEN).async().inspect()));
        List<CompletableFuture<Optional<Lease>>> acquires = new ArrayList<>();
        Fault batch = link.copyRequest(Aim.script("lock/acquire").and(Aim.severalObjects()));
        stage.await("a batch of acquires is sent", () -> {
            List<CompletableFuture<Optional<Lease>>> burst =
                    Bursts.start(link, n -> lock(client, n).async().tryAcquire());
            burst.forEach(CombinedBatchRules::answers);
            acquires.addAll(burst);
            return batch.struck();
        });
        assertThat(acquires).noneMatch(call -> answers(call) && call.join().isPresent());
        // A client gives back a grant that comes during a pause, but the lock's key would outlive that.
        assertThat((List<?>) stage.server().command("KEYS", stage.prefix() + ":v1:lock:{order-*}"))
                .as("the locks that the server has granted")
                .isEmpty();
    }

    /** Starts bursts of calls, numbered from 0, until some of them have shared a run of the script. */
    private static <T> List<CompletableFuture<T>> startUntilCombined(
            Stage stage, Link link, String script, IntFunction<CompletableFuture<T>> call) {
        List<CompletableFuture<T>> calls = new ArrayList<>();
        Fault batch = link.copyRequest(Aim.script(script).and(Aim.severalObjects()));
        stage.await("a batch of " + script + " is sent", () -> {
            int first = calls.size();
            calls.addAll(Bursts.start(link, n -> call.apply(first + n)));
            return batch.struck();
        });
        return calls;
    }

    /** Waits for a call, and returns whether it has an answer and not a failure. */
    private static boolean answers(CompletableFuture<?> call) {
        return outcome(call.handle((answer, failure) -> failure == null));
    }

    private static DistributedLock lock(Baton client, int number) {
        return client.lock("order-" + number, LONG_TERM);
    }
}
