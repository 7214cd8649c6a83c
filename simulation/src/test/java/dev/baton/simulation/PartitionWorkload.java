package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Members that join, leave, and take their time over revocations. A partition has one owner at a time, its tokens rise,
 * and in the end the partitions are spread evenly.
 */
final class PartitionWorkload implements Workload {
    private static final long LONGEST_REVOCATION = SECOND;

    private final Simulation run;
    private final long term;
    private final int count;
    private final long startedAt;
    private final List<Standing> standing = new ArrayList<>();
    private final List<Tenure> tenures = new ArrayList<>();

    private record Standing(ClientProcess client, Partitions.Assignment member) {}

    /** One lease, from its assignment until its work has stopped. */
    private record Tenure(PartitionLease lease, ClientProcess client, long since, CompletableFuture<Boolean> stopped) {}

    PartitionWorkload(Simulation run) {
        this.run = run;
        startedAt = run.now();
        term = run.chance.oneOf(List.of(3 * SECOND / 2, 3 * SECOND, 9 * SECOND));
        count = run.chance.oneOf(List.of(1, 2, 7, 16));
        run.longestTerm = Math.max(run.longestTerm, term);
    }

    @Override
    public void start() {
        run.startPrograms(run.clients.size(), 3 * SECOND, (client, next) -> {
            List<Standing> own =
                    living().stream().filter(each -> each.client.equals(client)).toList();
            if (own.isEmpty() || (own.size() == 1 && run.chance.percent(50))) {
                run.calls.make(client, "join", join(client), call -> next.run());
            } else {
                Standing leaving = run.chance.oneOf(own);
                run.trace.add(() -> client + " leaves the partitions");
                standing.remove(leaving);
                leaving.member.close();
                run.faults.delicateMoment(client);
                next.run();
            }
        });
    }

    @Override
    public void finish() {
        run.calls.await("join", join(run.survivor()));
        long orphans = run.faults.mayHaveLeftOrphans()
                ? Bounds.SETTLING + (run.faults.hasRestarted() ? run.longestTerm * 4 / 3 : term)
                : 0;
        run.runUntil(
                this::isEven,
                run.now() + orphans + Bounds.REBALANCE + 2 * LONGEST_REVOCATION,
                () -> "The partitions are not spread evenly: " + held());
        Map<Integer, ?> owners =
                run.calls.await("owners", partitions(run.survivor()).async().owners());
        run.check(owners.size() == count || !isEven(), () -> "The server lacks owners: " + owners);

        living().forEach(each -> each.member.close());
        run.runUntil(run.now() + LONGEST_REVOCATION + Bounds.SLACK);
        run.check(
                tenures.stream().allMatch(tenure -> tenure.client.isDead() || tenure.stopped.isDone()),
                () -> "An owner was not told that its lease had ended");
        Map<Integer, ?> left =
                run.calls.await("owners", partitions(run.survivor()).async().owners());
        run.check(orphans > 0 || left.isEmpty(), () -> "Partitions are still owned: " + left);
    }

    private Partitions partitions(ClientProcess client) {
        return client.baton.partitions("shards", count, LeaseOptions.renewing(Duration.ofNanos(term)));
    }

    private CompletableFuture<Boolean> join(ClientProcess client) {
        return partitions(client)
                .async()
                .join(client.toString(), new Owner(client))
                .thenApply(member -> standing.add(new Standing(client, member)));
    }

    private List<Standing> living() {
        return standing.stream().filter(each -> !each.client.isDead()).toList();
    }

    private List<Integer> held() {
        return living().stream().map(each -> each.member.leases().size()).toList();
    }

    private boolean isEven() {
        IntSummaryStatistics held = held().stream().mapToInt(size -> size).summaryStatistics();
        return held.getSum() == count && held.getMax() - held.getMin() <= 1;
    }

    private boolean mayBeForgotten(Tenure tenure) {
        return tenure.since <= run.faults.restartedAt() + Bounds.SLACK
                && run.faults.mayHaveHiddenTermOf(tenure.client, startedAt);
    }

    /** Returns whether a client has had trouble for long enough to lose a lease. */
    private boolean mayBeCutOff(Tenure tenure) {
        return tenure.client.isDead()
                || run.faults.hasRestarted()
                || run.faults.lengthOfTrouble(tenure.client, tenure.since - term) >= term / 3;
    }

    private final class Owner implements Partitions.Listener {
        private final ClientProcess client;

        Owner(ClientProcess client) {
            this.client = client;
        }

        @Override
        public void onAssigned(List<PartitionLease> leases) {
            for (PartitionLease lease : leases) {
                run.trace.add(() -> client + " has a " + lease + " with the token " + lease.fencingToken());
                if (lease.isHeld()) {
                    tenures.stream()
                            .filter(other -> other.lease.partition() == lease.partition())
                            .forEach(earlier -> requireOver(earlier, lease));
                }
                tenures.add(new Tenure(lease, client, run.now(), new CompletableFuture<>()));
            }
            run.faults.delicateMoment(client);
        }

        @Override
        public void onRevoked(List<PartitionLease> leases) {
            run.trace.add(() -> client + " is revoked: " + leases);
            long time = run.chance.percent(50) ? 0 : run.chance.upTo(LONGEST_REVOCATION);
            for (PartitionLease lease : leases) {
                List<Tenure> own = tenures.stream()
                        .filter(tenure -> tenure.lease.equals(lease) && !tenure.stopped.isDone())
                        .toList();
                run.trace.require(own.size() == 1 && !lease.isHeld(), () -> client + " was revoked out of turn");
                own.forEach(tenure -> {
                    lease.keepOthersOutUntil(tenure.stopped);
                    client.after(time, () -> tenure.stopped.complete(true));
                });
            }
            run.faults.delicateMoment(client);
        }

        private void requireOver(Tenure earlier, PartitionLease next) {
            run.trace.require(
                    !earlier.lease.isHeld() || mayBeForgotten(earlier),
                    () -> "A partition has two owners: " + client + " and " + earlier.client + ", " + next);
            run.trace.require(
                    earlier.lease.fencingToken() < next.fencingToken(),
                    () -> "The token " + next.fencingToken() + " is not above an earlier one");
            run.trace.require(
                    earlier.stopped.isDone() || mayBeCutOff(earlier),
                    () -> client + " started before " + earlier.client + " had finished its revocation, " + next);
        }
    }
}
