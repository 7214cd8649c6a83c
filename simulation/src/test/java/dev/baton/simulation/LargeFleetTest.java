package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.lock.LeaseOptions;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fifty processes that share 1,024 partitions. */
class LargeFleetTest implements Partitions.Listener {
    private static final int PARTITIONS = 1024;
    private static final int MEMBERS = 50;
    private static final int IDLE_SECONDS = 5;
    private static final long TERM = 4 * SECOND;

    private final List<Partitions.Assignment> members = new ArrayList<>();
    private int revoked;

    @Test
    void idleMembersRenewOnceASecondAndADeathOrAJoinMovesOneShare() {
        assertThat(Simulation.run(0, false, this::story).violation()).isEmpty();
    }

    @Test
    void aFleetThatStartsOneByOneMakesAFewHundredCallsASecond() {
        assertThat(Simulation.run(0, false, this::startOneByOne).violation()).isEmpty();
    }

    private void startOneByOne(Simulation run) {
        run.runUntil(SECOND);
        // The first join waits until the new server grants.
        join(run, run.survivor());
        awaitEven(run, Bounds.SETTLING + Bounds.REBALANCE);
        long began = run.now();
        long before = run.network.sent();
        while (members.size() < MEMBERS) {
            join(run, run.survivor());
            run.runUntil(run.now() + SECOND / MEMBERS);
        }
        awaitEven(run, Bounds.REBALANCE);
        assertThat((run.network.sent() - before) * SECOND / (run.now() - began))
                .as("the fleet's calls in a second")
                .isLessThan(400);
    }

    private void story(Simulation run) {
        while (run.clients.size() < MEMBERS) {
            run.clients.add(new ClientProcess(run, "member" + run.clients.size(), 0));
        }
        run.runUntil(SECOND);
        run.clients.forEach(client -> join(run, client));
        awaitEven(run, Bounds.SETTLING + Bounds.REBALANCE);
        run.runUntil(run.now() + Bounds.REBALANCE);

        long before = run.network.sent();
        long renewalsBefore = run.network.sent(Script.FLEET_RENEW.operation());
        run.runUntil(run.now() + IDLE_SECONDS * SECOND);
        double memberSeconds = MEMBERS * IDLE_SECONDS;
        assertThat((run.network.sent(Script.FLEET_RENEW.operation()) - renewalsBefore) / memberSeconds)
                .isBetween(0.9, 1.1);
        assertThat((run.network.sent() - before) / memberSeconds)
                .as("all of a member's calls in a second, with its client's checks of the server")
                .isLessThan(4);

        revoked = 0;
        run.clients.get(MEMBERS - 1).kill();
        members.remove(MEMBERS - 1);
        awaitEven(run, TERM + Bounds.REBALANCE);
        assertThat(revoked).isZero();

        join(run, run.survivor());
        awaitEven(run, Bounds.REBALANCE);
        assertThat(revoked).isEqualTo(PARTITIONS / MEMBERS);
    }

    private void join(Simulation run, ClientProcess client) {
        Partitions.Async partitions = client.baton
                .partitions("shards", PARTITIONS, LeaseOptions.renewing(Duration.ofNanos(TERM)))
                .async();
        members.add(run.calls.await("join", partitions.join(client.toString(), this)));
    }

    private void awaitEven(Simulation run, long within) {
        long deadline = run.now() + within;
        while (!isEven()) {
            assertThat(run.now()).as("when the spread is even").isLessThan(deadline);
            run.runUntil(run.now() + Bounds.LATENCY);
        }
    }

    private boolean isEven() {
        List<Integer> held =
                members.stream().map(member -> member.leases().size()).toList();
        int even = PARTITIONS / held.size();
        return held.stream().mapToInt(size -> size).sum() == PARTITIONS
                && held.stream().allMatch(size -> size == even || size == even + 1);
    }

    @Override
    public void onAssigned(List<PartitionLease> leases) {}

    @Override
    public void onRevoked(List<PartitionLease> leases) {
        revoked += leases.size();
    }
}
