package dev.baton.junit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.fleet.ComputeOnce;
import dev.baton.fleet.Member;
import dev.baton.fleet.Membership;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.queue.PayloadCodec;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Groups, partitions and computations under the fixture's clock and faults. */
@ExtendWith(BatonExtension.class)
class FleetFixtureTest {
    private static final int PARTITIONS = 6;

    /** A member that knows its partitions only from what it is told. */
    private static final class Owner implements Partitions.Listener {
        final Set<Integer> partitions = ConcurrentHashMap.newKeySet();

        static Owner on(Baton client) {
            Owner owner = new Owner();
            client.partitions("shards", PARTITIONS).join("member", owner);
            return owner;
        }

        @Override
        public void onAssigned(List<PartitionLease> leases) {
            leases.forEach(lease -> partitions.add(lease.partition()));
        }

        @Override
        public void onRevoked(List<PartitionLease> leases) {
            leases.forEach(lease -> partitions.remove(lease.partition()));
        }
    }

    @Test
    void partitionsOfACrashedClientMoveWhenItsTermEnds(Baton baton, BatonFixture fixture) {
        Baton doomed = fixture.connect(settings -> {});
        Owner.on(doomed);
        Owner survivor = Owner.on(baton);
        fixture.advance(ofSeconds(1));
        assertThat(survivor.partitions).hasSize(PARTITIONS / 2);

        fixture.crash(doomed);
        fixture.advance(ofSeconds(20));
        assertThat(survivor.partitions).hasSize(PARTITIONS / 2);
        fixture.advance(ofSeconds(13));
        assertThat(survivor.partitions).hasSize(PARTITIONS);
    }

    @Test
    void clientThatIsCutOffLosesItsPartitionsAndGetsAShareBack(Baton baton, BatonFixture fixture) {
        Baton client = fixture.connect(settings -> {});
        Owner flaky = Owner.on(client);
        Owner steady = Owner.on(baton);
        fixture.advance(ofSeconds(1));

        fixture.cutOff(client);
        assertThatThrownBy(() -> Owner.on(client)).isInstanceOf(UnavailableException.class);
        fixture.advance(ofSeconds(10));
        assertThat(flaky.partitions).hasSize(PARTITIONS / 2);
        fixture.advance(ofSeconds(23));
        assertThat(flaky.partitions).isEmpty();
        assertThat(steady.partitions).hasSize(PARTITIONS);

        fixture.reconnect(client);
        fixture.advance(ofSeconds(3));
        assertThat(flaky.partitions).hasSize(PARTITIONS / 2).doesNotContainAnyElementsOf(steady.partitions);
    }

    @Test
    void observerSeesAMemberGoAndComeBack(Baton baton, BatonFixture fixture) {
        Baton client = fixture.connect(settings -> {});
        Membership member = client.group("crawlers").join("node");
        List<List<Member>> seen = new CopyOnWriteArrayList<>();
        baton.group("crawlers").observe(seen::add);

        fixture.cutOff(client);
        fixture.advance(ofSeconds(32));
        assertThat(member.isLive()).isFalse();
        fixture.reconnect(client);
        fixture.advance(ofSeconds(3));
        assertThat(member.isLive()).isTrue();
        assertThat(seen).extracting(List::size).containsExactly(1, 0, 1);
    }

    @Test
    void computationOfACrashedClientIsTakenOver(Baton baton, BatonFixture fixture) {
        Baton doomed = fixture.connect(settings -> {});
        var unused = reports(doomed).async().get("sales", ZERO, CompletableFuture::new);
        fixture.advance(ZERO);
        CompletableFuture<String> waiting =
                reports(baton).async().get("sales", ofMinutes(5), () -> completedFuture("new"));

        fixture.crash(doomed);
        fixture.advance(ofSeconds(20));
        assertThat(waiting).isNotDone();
        fixture.advance(ofSeconds(13));
        assertThat(waiting).isCompletedWithValue("new");
    }

    @Test
    void computationThatWasCutOffDoesNotReplaceItsSuccessorsValue(Baton baton, BatonFixture fixture) {
        Baton client = fixture.connect(settings -> {});
        CompletableFuture<String> slow = new CompletableFuture<>();
        CompletableFuture<String> call = reports(client).async().get("sales", ZERO, () -> slow);
        fixture.advance(ZERO);

        fixture.cutOff(client);
        assertThatThrownBy(() -> reports(client).get("costs", ZERO, () -> "unsent"))
                .isInstanceOf(UnavailableException.class);
        fixture.advance(ofSeconds(31));
        assertThat(reports(baton).get("sales", ZERO, () -> "new")).isEqualTo("new");

        fixture.reconnect(client);
        slow.complete("old");
        fixture.advance(ZERO);
        assertThat(call).isCompletedWithValue("old");
        assertThat(reports(baton).getIfPresent("sales")).contains("new");
    }

    private static ComputeOnce<String> reports(Baton client) {
        return client.computeOnce("reports", PayloadCodec.utf8(), ofMinutes(10));
    }
}
