package dev.baton.tck.fleet;

import static dev.baton.lock.LeaseOptions.renewing;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.persist;
import static dev.baton.tck.stage.Need.LONG_RUN;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static dev.baton.tck.stage.Need.RELAYS;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.fleet.Member;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.fleet.Partitions.Assignment;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.ReplicationException;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.server.Cut;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Network;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The rules for partitions. */
public final class PartitionRules {
    private static final String NAME = "shards";
    private static final String TAG = "{" + NAME + "}";
    private static final int COUNT = 10;

    private final Ownership ownership = new Ownership();

    private record Callbacks(Consumer<List<PartitionLease>> assigned, Consumer<List<PartitionLease>> revoked)
            implements Partitions.Listener {
        @Override
        public void onAssigned(List<PartitionLease> leases) {
            assigned.accept(leases);
        }

        @Override
        public void onRevoked(List<PartitionLease> leases) {
            revoked.accept(leases);
        }
    }

    @Rule(
            id = "PARTITION-1",
            on = {STANDALONE, CLUSTER},
            text = "As members join and leave and replies are dropped, a partition has one owner at a time, and its"
                    + " tokens rise. The spread ends within one of even, and no more partitions move than that needs.")
    void spreads(Stage stage) {
        Link link = stage.link();
        Partitions partitions = link.client().partitions(NAME, COUNT);
        List<Assignment> members = new ArrayList<>();
        for (int size = 1; size <= 4; size++) {
            int before = ownership.revoked();
            link.dropReply(Aim.script("fleet/change"));
            members.add(partitions.join("member " + size, Map.of("port", "80" + size), ownership));
            ownership.awaitEven(stage, COUNT, members);
            assertThat(ownership.revoked() - before).isEqualTo(size == 1 ? 0 : COUNT / size);
        }
        Map<Integer, Member> owners = outcome(partitions.async().owners());
        assertThat(owners).hasSize(COUNT);
        owners.forEach((partition, owner) -> assertThat(
                        members.get(Integer.parseInt(owner.id().substring("member ".length())) - 1)
                                .lease(partition))
                .isPresent());

        while (members.size() > 1) {
            Assignment leaving = members.remove(0);
            int expected = ownership.revoked() + leaving.leases().size();
            outcome(leaving.leave());
            ownership.awaitEven(stage, COUNT, members);
            assertThat(ownership.revoked()).isEqualTo(expected);
        }
    }

    @Rule(
            id = "PARTITION-2",
            text =
                    "When a partition moves, the next owner starts only once onRevoked has returned and the work given to"
                            + " keepOthersOutUntil has completed, even if that takes longer than the term.")
    void revocationComesFirst(Stage stage) {
        CompletableFuture<Boolean> revoking = new CompletableFuture<>();
        CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
        CompletableFuture<Boolean> work = new CompletableFuture<>();
        Partitions partitions = stage.client().partitions(NAME, COUNT);
        // This runs before the client closes, which would wait for the revocation.
        stage.closing(() -> mayReturn.complete(work.complete(true)));
        Assignment first = partitions.join("first", new Callbacks(leases -> {}, leases -> {
            leases.get(0).keepOthersOutUntil(work);
            revoking.complete(true);
            mayReturn.join();
        }));
        stage.await("the first has all", () -> first.leases().size() == COUNT);
        Assignment second = stage.client().partitions(NAME, COUNT).join("second", ownership);
        outcome(revoking);
        assertStaysEmptyHanded(stage, second, ofMillis(200));
        mayReturn.complete(true);
        assertStaysEmptyHanded(stage, second, stage.simulated() ? ofSeconds(40) : ofMillis(200));
        assertThat(first.leases()).hasSize(COUNT / 2);
        work.complete(true);
        stage.await("the second has half", () -> second.leases().size() == COUNT / 2);
    }

    @Rule(
            id = "PARTITION-3",
            text =
                    "Closing a client ends its partitions' leases at once, and waits for their revocation, in which calls"
                            + " still work. The next owner starts after that, and does not wait for the term.")
    void closing(Stage stage) {
        CompletableFuture<Boolean> heldWhenRevoked = new CompletableFuture<>();
        CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
        Assignment next = stage.client().partitions(NAME, 2).join("next", ownership);
        stage.await("one has both", () -> next.leases().size() == 2);
        Baton client = stage.client();
        stage.closing(() -> mayReturn.complete(true));
        Assignment closing = client.partitions(NAME, 2, renewing(ofSeconds(60)))
                .join("closing", new Callbacks(leases -> {}, leases -> {
                    heldWhenRevoked.complete(leases.get(0).isHeld());
                    mayReturn.join();
                    client.counter(NAME).add(1);
                }));
        stage.await("each has one", () -> closing.leases().size() == 1);

        Future<Boolean> closed = stage.background(() -> {
            client.close();
            return true;
        });
        assertThat(outcome(heldWhenRevoked)).isFalse();
        stage.pass(ofMillis(200));
        assertThat(next.leases()).hasSize(1);
        assertThat(closed).isNotDone();
        mayReturn.complete(true);
        outcome(closed);
        assertThat(stage.client().counter(NAME).get()).isEqualTo(1);
        assertThat(stage.client().partitions(NAME, 2).owners().values())
                .extracting(Member::id)
                .doesNotContain("closing");
        stage.await("the next has both", () -> next.leases().size() == 2);
    }

    @Rule(
            id = "PARTITION-4",
            mostlyWaits = true,
            text = "The leases of a member that is cut off end on its own clock, before another gets its partitions."
                    + " When it is back, it gets a share again.")
    void cutOff(Stage stage) {
        Link link = stage.link();
        Assignment flaky =
                link.client().partitions(NAME, COUNT, renewing(ofSeconds(2))).join("flaky", ownership);
        Assignment steady = stage.client().partitions(NAME, COUNT).join("steady", ownership);
        ownership.awaitEven(stage, COUNT, List.of(flaky, steady));
        link.cutOff();
        ownership.awaitEven(stage, COUNT, List.of(steady));
        assertThat(flaky.isLive()).isFalse();
        link.heal();
        ownership.awaitEven(stage, COUNT, List.of(flaky, steady));
    }

    @Rule(
            id = "PARTITION-5",
            text = "A member or reader with another number of partitions than the live members is refused. Once they"
                    + " have left, the number may change.")
    void disagreement(Stage stage) {
        Baton client = stage.client();
        assertThatIllegalArgumentException().isThrownBy(() -> client.partitions(NAME, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> client.partitions(NAME, 4097));
        Assignment first = client.partitions(NAME, COUNT).join("first", ownership);
        Partitions more = client.partitions(NAME, 4096);
        assertThatThrownBy(() -> more.join("second", ownership))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("10", "4096");
        assertThatThrownBy(more::owners).isInstanceOf(ConfigurationException.class);
        ownership.awaitEven(stage, COUNT, List.of(first));

        outcome(first.leave());
        ownership.awaitEven(stage, 4096, List.of(outcome(more.async().join("second", ownership))));
        // MurmurHash3 gives this text 0x248bfa47.
        assertThat(more.partitionOf("hello")).isEqualTo(0xa47);
    }

    @Rule(
            id = "PARTITION-6",
            text = "With 1,024 partitions and 50 members, an idle fleet makes at most three calls a second for each"
                    + " member.")
    void idleFleet(Stage stage) {
        Link link = stage.link();
        Partitions partitions =
                link.client(builder -> builder.callTimeout(ofSeconds(30))).partitions(NAME, 1024);
        List<Assignment> members = many(50, i -> partitions.async().join("member " + i, ownership));
        ownership.awaitEven(stage, 1024, members);
        // The calls that the last hints have caused may still be on their way.
        partitions.owners();
        long began = stage.nanoTime();
        long before = link.calls();
        // Members renew once a second, and nearly all at once. Two seconds are sure to hold one such round.
        for (int i = 0; i < 20; i++) {
            stage.pass(ofMillis(100));
            partitions.owners();
        }
        long calls = link.calls() - before;
        assertThat(calls).isLessThanOrEqualTo(3 * 50 * (stage.nanoTime() - began) / 1_000_000_000);
    }

    @Rule(
            id = "PARTITION-7",
            mostlyWaits = true,
            text = "Partitions whose onAssigned throws are revoked, and are assigned again with higher tokens.")
    void failsToStart(Stage stage) {
        List<Long> told = new CopyOnWriteArrayList<>();
        Consumer<List<PartitionLease>> failOnce = leases -> {
            told.add(leases.get(0).fencingToken());
            if (told.size() == 1) {
                throw new IllegalStateException("The partition's work cannot start");
            }
        };
        stage.client()
                .partitions(NAME, 1, renewing(ofSeconds(30)))
                .join(
                        "member",
                        new Callbacks(
                                failOnce, leases -> told.add(-leases.get(0).fencingToken())));
        stage.await("it is assigned again", () -> told.size() >= 3);
        assertThat(told.get(1)).isEqualTo(-told.get(0));
        assertThat(told.get(2)).isGreaterThan(told.get(0));
    }

    @Rule(
            id = "PARTITION-8",
            needs = OWN_SERVER,
            mostlyWaits = true,
            text =
                    "When the server restarts from a snapshot that has a member with other partitions, the member restores"
                            + " its own with their tokens, and nobody else gets one.")
    void restartFromSnapshot(Stage stage) {
        restartUnderPartitions(stage, Server::restartFromSnapshot);
    }

    @Rule(
            id = "PARTITION-9",
            needs = OWN_SERVER,
            mostlyWaits = true,
            text = "The same holds for a server that restarts empty.")
    void restartEmpty(Stage stage) {
        restartUnderPartitions(stage, Server::restartEmpty);
    }

    @Rule(
            id = "PARTITION-10",
            needs = OWN_SERVER,
            mostlyWaits = true,
            text = "With the replica frozen, a member's renewals do not count, so its leases end. A join"
                    + " withReplicas fails.")
    void replicas(Stage stage) {
        stage.ability(ReplicaWaiter.class);
        Server replica = stage.deployment().replica(NAME);
        Baton client = stage.client();
        Duration term = ofSeconds(2);
        LeaseOptions strict = renewing(term).withReplicas(1, ofSeconds(1));
        Assignment member =
                persist(stage, () -> client.partitions(NAME, COUNT, strict).join("member", ownership));
        ownership.awaitEven(stage, COUNT, List.of(member));

        replica.pause();
        stage.closing(replica::resume);
        assertThatThrownBy(() -> client.partitions(NAME, COUNT, strict).join("late", ownership))
                .isInstanceOf(ReplicationException.class);
        stage.await("its leases end", () -> member.leases().isEmpty());
    }

    @Rule(
            id = "PARTITION-11",
            needs = MOVABLE_CLOCK,
            text = "A client closes although a revocation hangs. Its partitions then stay taken until its term ends.")
    void closingWithARevocationThatHangs(Stage stage) {
        CompletableFuture<Boolean> revoking = new CompletableFuture<>();
        Baton client = stage.client();
        Assignment stuck = client.partitions(NAME, 1).join("stuck", new Callbacks(leases -> {}, leases -> {
            leases.get(0).keepOthersOutUntil(new CompletableFuture<>());
            revoking.complete(true);
        }));
        stage.await("it has the partition", () -> stuck.lease(0).isPresent());
        Assignment next = stage.client().partitions(NAME, 1).join("next", ownership);
        Future<Boolean> closed = stage.background(() -> {
            client.close();
            return true;
        });
        outcome(revoking);
        assertStaysEmptyHanded(stage, next, ofSeconds(20));
        outcome(closed);
        stage.await("the next has it", () -> {
            stage.pass(ofSeconds(1));
            return next.lease(0).isPresent();
        });
    }

    @Rule(
            id = "PARTITION-12",
            needs = {OWN_SERVER, RELAYS, LONG_RUN},
            on = {SENTINEL, CLUSTER},
            text = "No partition moves while the replica lags. When that replica takes over, owners keep their leases,"
                    + " and the move is finished there.")
    void failoverToAReplicaThatLags(Stage stage) {
        stage.ability(ReplicaWaiter.class);
        Deployment servers = stage.deployment();
        Server replica = servers.replica(TAG);
        Server primary = servers.primary(TAG);
        Assignment staying = joinPatiently(stage, "staying");
        Assignment leaving = joinPatiently(stage, "leaving", renewing(ofSeconds(10)));
        ownership.awaitEven(stage, COUNT, List.of(staying, leaving));
        List<PartitionLease> kept = staying.leases();

        new Network(servers).cutReplication(primary, Cut.STALL);
        outcome(leaving.leave());
        stage.pass(ofSeconds(2));
        assertThat(staying.leases()).as("what the replica has confirmed").isEqualTo(kept);

        primary.kill();
        servers.awaitFailover(replica);
        // The replica has missed the leave, so that member's term must end first.
        ownership.awaitEven(stage, COUNT, List.of(staying));
        assertThat(staying.leases()).containsAll(kept);
    }

    @Rule(
            id = "PARTITION-13",
            needs = {OWN_SERVER, RELAYS, LONG_RUN},
            on = {SENTINEL, CLUSTER},
            text = "When a replica that was given up takes over after all, a partition that has moved since stays with"
                    + " its new owner.")
    void failoverToAReplicaThatWasGivenUp(Stage stage) {
        stage.ability(ReplicaWaiter.class);
        if (stage.endpoint().topology() == SENTINEL) {
            stage.ability(FailureDetector.class);
        }
        Deployment servers = stage.deployment();
        Server replica = servers.replica(TAG);
        Server primary = servers.primary(TAG);
        Assignment first = joinPatiently(stage, "first");
        ownership.awaitEven(stage, COUNT, List.of(first));

        new Network(servers).cutReplication(primary, Cut.STALL);
        servers.detectFailures(true);
        replica.pause();
        Assignment second = joinPatiently(stage, "second");
        ownership.awaitEven(stage, COUNT, List.of(first, second));
        List<PartitionLease> moved = second.leases();

        replica.resume();
        primary.kill();
        servers.awaitFailover(replica);
        Partitions reader = stage.client().partitions(NAME, COUNT);
        stage.await("the new owner restores its partitions", () -> {
            assertThat(moved).allMatch(PartitionLease::isHeld);
            return persist(stage, () -> isListedWith(reader, "second", moved));
        });
        ownership.awaitEven(stage, COUNT, List.of(first, second));
    }

    @Rule(
            id = "PARTITION-14",
            needs = MOVABLE_CLOCK,
            text =
                    "When the server's clock steps back, tokens still rise. When it steps forward past every term, owners"
                            + " keep their leases, and nobody else gets one.")
    void clockSteps(Stage stage) {
        Partitions partitions = stage.client().partitions(NAME, COUNT);
        Assignment owner = partitions.join("owner", ownership);
        ownership.awaitEven(stage, COUNT, List.of(owner));
        stage.shiftServerClock(ofHours(-1));
        Assignment other = joinPatiently(stage, "other");
        ownership.awaitEven(stage, COUNT, List.of(owner, other));
        List<PartitionLease> leases = owner.leases();

        stage.shiftServerClock(ofHours(3));
        Assignment newcomer = persist(stage, () -> partitions.join("newcomer", ownership));
        stage.await("the owner restores its partitions", () -> {
            assertThat(leases).allMatch(PartitionLease::isHeld);
            return isListedWith(partitions, "owner", leases);
        });
        assertStaysEmptyHanded(stage, newcomer, ofSeconds(2));
    }

    private Assignment joinPatiently(Stage stage, String memberId) {
        return joinPatiently(stage, memberId, renewing(ofSeconds(30)));
    }

    private Assignment joinPatiently(Stage stage, String memberId, LeaseOptions options) {
        Partitions partitions = stage.client().partitions(NAME, COUNT, options);
        return persist(stage, () -> partitions.join(memberId, ownership));
    }

    private void restartUnderPartitions(Stage stage, Consumer<Server> restart) {
        Partitions partitions = stage.client().partitions(NAME, COUNT);
        Assignment earlier = partitions.join("earlier", ownership);
        Assignment owner = partitions.join("owner", ownership);
        ownership.awaitEven(stage, COUNT, List.of(earlier, owner));
        stage.server().command("SAVE");
        Assignment later = partitions.join("later", ownership);
        ownership.awaitEven(stage, COUNT, List.of(earlier, owner, later));
        outcome(earlier.leave());
        ownership.awaitEven(stage, COUNT, List.of(owner, later));
        // The owner has as many as in the snapshot, but not the same ones.
        List<PartitionLease> leases = owner.leases();

        restart.accept(stage.server());
        Partitions fresh = stage.client().partitions(NAME, COUNT);
        Assignment newcomer = fresh.join("newcomer", ownership);
        Set<String> outdatedRecords = new HashSet<>();
        stage.await("the owner restores its partitions", () -> {
            assertThat(leases).allMatch(PartitionLease::isHeld);
            List<String> records = storedRecords(stage, "owner");
            if (isListedWith(fresh, "owner", leases)) {
                return true;
            }
            outdatedRecords.addAll(records);
            assertThat(outdatedRecords)
                    .as("the owner's record from the snapshot, which must not be renewed")
                    .hasSizeLessThan(2);
            return false;
        });
        assertThat(newcomer.leases()).isEmpty();
    }

    private static List<String> storedRecords(Stage stage, String memberId) {
        return stage.keys().keySet().stream()
                .filter(key -> key.endsWith(":partitions:{" + NAME + "}"))
                .flatMap(key -> ((List<?>) requireNonNull(stage.command("HVALS", key))).stream())
                .map(String::valueOf)
                .filter(stored -> stored.contains(memberId))
                .toList();
    }

    private static boolean isListedWith(Partitions partitions, String memberId, List<PartitionLease> leases) {
        Map<Integer, Member> owners = partitions.owners();
        return leases.stream()
                .map(lease -> owners.get(lease.partition()))
                .allMatch(member -> member != null && member.id().equals(memberId));
    }

    private static void assertStaysEmptyHanded(Stage stage, Assignment member, Duration time) {
        for (int step = 0; step < 40; step++) {
            stage.pass(time.dividedBy(40));
            assertThat(member.leases()).isEmpty();
        }
    }
}
