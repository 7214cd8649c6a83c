package dev.baton.tck.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;

/** A listener that all the members of a rule share. It notes whatever must not happen to a partition. */
final class Ownership implements Partitions.Listener {
    private final Map<Integer, PartitionLease> latest = new HashMap<>();
    private final List<String> violations = new ArrayList<>();
    private int assigned;
    private int revoked;

    @Override
    public synchronized void onAssigned(List<PartitionLease> leases) {
        assigned += leases.size();
        for (PartitionLease lease : leases) {
            PartitionLease earlier = lease.isHeld() ? latest.put(lease.partition(), lease) : null;
            if (earlier != null && (earlier.isHeld() || earlier.fencingToken() >= lease.fencingToken())) {
                violations.add("The earlier " + lease + " is still held, or its token is not lower");
            }
        }
    }

    @Override
    public synchronized void onRevoked(List<PartitionLease> leases) {
        revoked += leases.size();
        leases.stream()
                .filter(PartitionLease::isHeld)
                .forEach(lease -> violations.add("A revoked " + lease + " is held"));
    }

    /** Returns how many partitions have been revoked so far. */
    synchronized int revoked() {
        return revoked;
    }

    /** Waits until these members have been told of all the partitions, and hold them within one of even. */
    void awaitEven(Stage stage, int partitions, List<Partitions.Assignment> members) {
        stage.await("the partitions are spread evenly", () -> {
            IntSummaryStatistics held =
                    members.stream().mapToInt(member -> member.leases().size()).summaryStatistics();
            synchronized (this) {
                assertThat(violations).isEmpty();
                return held.getSum() == partitions
                        && held.getMax() - held.getMin() <= 1
                        && assigned - revoked == partitions;
            }
        });
    }
}
