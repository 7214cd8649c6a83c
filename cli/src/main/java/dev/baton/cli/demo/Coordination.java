package dev.baton.cli.demo;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How the shop's three instances keep out of each other's way: locks with waiters, an election and partitions. */
record Coordination(Baton baton, Chores chores) {
    private static final List<String> INSTANCES = List.of("shop-1", "shop-2", "shop-3");
    private static final int PARTITIONS = 12;

    void start() {
        for (String instance : INSTANCES) {
            takeTurns(baton.lock("invoice-numbers", labelled(instance + " writes an invoice")), ofSeconds(2));
            takeTurns(baton.lock("supplier-sync", labelled(instance + " imports prices")), ofMinutes(3));
            takeTurns(baton.semaphore("label-printers", 2, labelled(instance + " prints labels")), ofSeconds(8));
            takeTurns(
                    baton.readWriteLock("catalog", labelled(instance + " builds the feed"))
                            .readLock(),
                    ofSeconds(20));
            chores.closeLater(baton.group("web").join(instance, Map.of("version", "2.4.1")));
            standForElection(instance);
        }
        DistributedLock editing = baton.readWriteLock("catalog", labelled("shop-1 changes prices"))
                .writeLock();
        chores.repeat(ofSeconds(45), () -> hold(editing, ofSeconds(5)));

        DistributedLock cleanUp = baton.lock("clean-up", labelled("shop-2 clears old baskets"));
        chores.repeat(ofSeconds(10), () -> cleanUp.runOrSkip(ofMinutes(10), lease -> {}));

        sharePartitions();
        chores.repeat(
                ofMinutes(1),
                () -> baton.latch("release-2.5", INSTANCES.size(), ofMinutes(10))
                        .countDown(INSTANCES.get(0)));
    }

    private static LeaseOptions labelled(String label) {
        return LeaseOptions.renewing(ofSeconds(15)).withLabel(label);
    }

    private void takeTurns(DistributedLock lock, Duration time) {
        chores.repeat(ofSeconds(1), () -> hold(lock, time));
    }

    /** A holder stops once its lock has been taken away, as yours should. */
    private static void hold(DistributedLock lock, Duration time) throws InterruptedException {
        try (Lease lease = lock.acquire()) {
            for (long left = time.toSeconds(); left > 0 && lease.isHeld(); left--) {
                Chance.workFor(ofSeconds(1));
            }
        }
    }

    private void standForElection(String instance) {
        LeaderElection.Candidacy candidacy = baton.election("scheduler").stand(instance, new DoesNothing());
        chores.closeLater(candidacy);
        chores.repeat(ofMinutes(3), candidacy::resign);
    }

    /** The last instance comes and goes, and the partitions move with it. */
    private void sharePartitions() {
        Partitions events = baton.partitions("order-events", PARTITIONS);
        chores.closeLater(events.join(INSTANCES.get(0), new DoesNothing()));
        chores.closeLater(events.join(INSTANCES.get(1), new DoesNothing()));
        chores.repeat(ofSeconds(30), () -> {
            Registration member = events.join(INSTANCES.get(2), new DoesNothing());
            try (member) {
                Chance.workFor(ofMinutes(1));
            }
        });
    }

    private static final class DoesNothing implements LeaderElection.Listener, Partitions.Listener {
        @Override
        public void onElected(long term) {}

        @Override
        public void onRevoked(long term) {}

        @Override
        public void onAssigned(List<PartitionLease> leases) {}

        @Override
        public void onRevoked(List<PartitionLease> leases) {}
    }
}
