package dev.baton.console.page.lock;

import static dev.baton.console.ConsoleFixture.MARKUP;
import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.Baton;
import dev.baton.console.Browser;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.web.View;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.spi.Endpoint.Topology;
import dev.baton.tck.server.Endpoints;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LockPagesTest {
    private static final String PID = "process " + ProcessHandle.current().pid();

    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final Baton baton = fixture.baton();

    @Test
    void aLockShowsItsHolderAndItsLineAndIsTakenOnlyFromThatHolder() {
        Lease first = baton.lock(MARKUP, labelled(MARKUP)).acquire();
        CompletableFuture<Lease> second = waitFor(baton.lock(MARKUP, labelled("invoice run")));
        CompletableFuture<Lease> third = waitFor(baton.lock(MARKUP));

        Browser browser = fixture.open(LockSections.LOCKS)
                .follow("Waited for")
                .follow(MARKUP)
                .assertFitsPhone();
        assertThat(browser.text(".notice")).contains("Held by " + MARKUP, "2 in line");
        assertThat(browser.rows())
                .satisfiesExactly(
                        holder -> assertThat(holder).contains(MARKUP, PID, Long.toString(first.fencingToken())),
                        waiter -> assertThat(waiter).startsWith("invoice run " + PID),
                        waiter -> assertThat(waiter).contains(PID + " 2"));

        assertThat(browser.press("Force release").question()).contains("from " + MARKUP);
        first.release();
        Lease successor = second.join();
        assertThat(browser.confirm()).contains("Nothing was changed", "has changed hands", "invoice run");
        assertThat(successor.isHeld()).isTrue();

        assertThat(browser.cancel().reload().press("Force release").confirm()).contains("Took", "from invoice run");
        assertThat(third.join().isHeld()).isTrue();
        assertThat(successor.isHeld()).isFalse();
    }

    @Test
    void everyKindIsListedOnAClusterAndFoundWithoutItsKind() {
        try (ConsoleFixture cluster = ConsoleFixture.on(Topology.CLUSTER)) {
            Baton client = cluster.baton();
            List<Lease> readers = Stream.of("search indexer", "price export", "sitemap")
                    .map(label -> client.readWriteLock("catalog", labelled(label))
                            .readLock()
                            .acquire())
                    .toList();
            CompletableFuture<Lease> writer = waitFor(
                    client.readWriteLock("catalog", labelled("catalog import")).writeLock());
            Lease permits = client.semaphore("exports:acme", 5).withPermits(3).acquire();
            client.lock("nightly-report", labelled("report job")).runOrSkip(ofHours(1), lease -> {});
            client.lock("released").acquire().release();

            Browser browser = cluster.open(LockSections.LOCKS).assertFitsPhone().screenshots("locks");
            assertThat(browser.rows())
                    .satisfiesExactly(
                            row -> assertThat(row)
                                    .contains("catalog read-write lock search indexer", "reader and 2 more")
                                    .endsWith(" 1"),
                            row -> assertThat(row).contains("exports:acme semaphore"),
                            row -> assertThat(row).contains("nightly-report", "minimum hold"));
            assertThat(browser.follow("nightly-report")
                            .screenshots("minimum-hold")
                            .text())
                    .contains("Nobody is working under it");
            assertThat(browser.press("Force release").question()).contains("can run again at once");

            browser.open(Link.to("lock").with("name", "catalog")).screenshots("lock");
            assertThat(browser.text()).contains("Shared by 3 holders", "catalog import", "writer");
            assertThat(browser.tick("price export")
                            .tick("sitemap")
                            .press("Release selected")
                            .confirm())
                    .contains("price export", "sitemap");
            expect(
                    "they know",
                    () -> !readers.get(1).isHeld() && !readers.get(2).isHeld());
            assertThat(List.of(readers.get(0), permits)).allMatch(Lease::isHeld);
            assertThat(writer).isNotDone();
        }
    }

    @Test
    void aLatchShowsWhoHasCountedAndWhoWaits() {
        DistributedLatch latch = baton.latch(MARKUP, 3, ofHours(1));
        latch.countDown(MARKUP);
        CompletableFuture<Boolean> opened = latch.async().await(ofHours(1));
        expect("it waits", () -> latch.inspect().waiters() == 1);

        Browser browser = fixture.open(LockSections.LATCHES);
        assertThat(browser.rows()).containsExactly(MARKUP + " closed 1 of 3 1");
        browser.follow(MARKUP).assertFitsPhone().screenshots("latch");
        assertThat(browser.tile("Missing")).isEqualTo("2");
        assertThat(browser.rows()).hasSize(2).allMatch(row -> row.contains(PID));
        assertThat(opened).isNotDone();
    }

    @Test
    void aLeadersTermIsEnded() {
        LeaderElection election = baton.election("scheduler");
        LeaderElection.Candidacy leader = election.stand(MARKUP, new Silent());
        expect("it leads", leader::isLeader);
        LeaderElection.Candidacy deputy = election.stand("web-2", new Silent());
        expect("the other stands by", () -> election.inspect().waiters() == 1);

        Browser browser = fixture.open(LockSections.ELECTIONS);
        assertThat(browser.rows()).singleElement().asString().contains("scheduler " + MARKUP + " " + PID);
        assertThat(browser.follow("scheduler").screenshots("election").text()).contains("Led by " + MARKUP, "web-2");
        assertThat(browser.press("End term").confirm()).contains("Took the election");
        expect("the other leads", deputy::isLeader);
    }

    @Test
    void partitionsAndGroupsShowTheirMembers() {
        baton.group(MARKUP).join(MARKUP, Map.of("zone", MARKUP));
        Partitions.Assignment one =
                baton.partitions("orders", 64).join("worker-a", Map.of("zone", "eu-1"), new Silent());
        Partitions.Assignment other =
                baton.partitions("orders", 64).join("worker-b", Map.of("zone", "eu-2"), new Silent());
        expect(
                "they are spread",
                () -> one.leases().size() == 32 && other.leases().size() == 32);

        Browser browser = fixture.open(LockSections.PARTITIONS);
        assertThat(browser.rows()).containsExactly("orders all owned 64 2");
        browser.follow("orders").assertFitsPhone().screenshots("partitions");
        assertThat(browser.text()).contains("Every partition has an owner", "worker-a " + PID, "zone=eu-2");
        String lastOwner = one.lease(63).isPresent() ? "worker-a" : "worker-b";
        assertThat(browser.follow("Next page").rows())
                .hasSize(2 + 14)
                .last()
                .asString()
                .startsWith("63 " + lastOwner);

        assertThat(browser.open(LockSections.GROUPS).follow(MARKUP).rows())
                .singleElement()
                .asString()
                .contains(PID, "zone=" + MARKUP);
    }

    @Test
    void partitionsWhoseMembersAreGoneNeedAttention() {
        Partitions.Assignment member = baton.partitions("orders", 4).join("worker-a", new Silent());
        expect("it owns all", () -> member.leases().size() == 4);
        assertThat(fixture.operator().fleet().survey().concerns()).isEmpty();
        member.leave().join();

        assertThat(fixture.operator().fleet().survey().concerns())
                .extracting(Concern::severity, Concern::name, Concern::topic)
                .containsExactly(tuple(Severity.CRITICAL, "orders", "no owner"));
        assertThat(fixture.html(LockSections.roster(ObjectKind.PARTITIONS, "orders")))
                .contains("No owner for 4 of 4", "0-3");
    }

    @Test
    void partitionsAreKeptForAnHourUnlessTheirMembersLeave() {
        Partitions.Assignment member = baton.partitions("orders", 4).join("worker-a", new Silent());
        expect("it owns all", () -> member.leases().size() == 4);
        String key = fixture.operator().catalog().keyOf(ObjectKind.PARTITIONS.named("orders"));
        assertThat(timeToLive(key)).as("if it dies now").isGreaterThan(ofHours(1));

        member.leave().join();
        assertThat(timeToLive(key)).isLessThan(ofMinutes(1));
    }

    @Test
    void anEmptyListFromAnOldWalkDoesNotSayThatThereAreNone() {
        fixture.withPages(routes -> routes.section("Aged", "aged", visit -> {
            Duration age = Duration.ofSeconds(visit.requiredNumber("seconds"));
            Listing<String> none = new Listing<>(List.of(), Optional.empty(), true, OptionalInt.of(0), age);
            Table<String> table = Table.of(none.items(), name -> name).text("Name", name -> name);
            return View.titled("Aged").add(LockParts.listing(visit, none, table, "Nobody waits", ""));
        }));

        assertThat(fixture.html(Link.to("aged").with("seconds", 2)))
                .contains("Nobody waits")
                .doesNotContain("may be missing");
        assertThat(fixture.html(Link.to("aged").with("seconds", 40)))
                .contains("None found so far", "newer than 40 s may be missing")
                .doesNotContain("Nobody waits");
    }

    @Test
    void whatIsNotInUseSaysSo() {
        assertThat(fixture.html(LockSections.LOCKS)).contains("No lock is held");
        assertThat(fixture.html(LockSections.lock(ObjectKind.SEMAPHORE, "x"))).contains("Nobody holds it");
        assertThat(fixture.html(LockSections.latch("x"))).contains("Nobody has counted it down");
        assertThat(fixture.html(LockSections.roster(ObjectKind.PARTITIONS, "x")))
                .contains("No member");
        assertThat(fixture.html(Link.to("lock").with("name", "x").with("kind", "queue")))
                .contains("The kind is lock");
    }

    private static CompletableFuture<Lease> waitFor(DistributedLock lock) {
        long before = lock.inspect().waiters();
        CompletableFuture<Lease> lease = lock.async().acquire();
        expect("it is in line", () -> lock.inspect().waiters() > before);
        return lease;
    }

    private Duration timeToLive(String key) {
        return Duration.ofMillis((Long) Endpoints.command(fixture.servers().endpoint(), "PTTL", key));
    }

    private static LeaseOptions labelled(String label) {
        return LeaseOptions.defaults().withLabel(label);
    }

    private static final class Silent implements LeaderElection.Listener, Partitions.Listener {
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
