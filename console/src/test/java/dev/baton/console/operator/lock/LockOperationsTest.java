package dev.baton.console.operator.lock;

import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.console.ConsoleFixture;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.Survey;
import dev.baton.console.operator.Survey.Figure;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LockOperationsTest {
    @AutoClose
    private final ConsoleFixture fixture = ConsoleFixture.standalone();

    private final Baton baton = fixture.baton();

    @Test
    void onlyALockThatIsHeldLongWhileOthersWaitNeedsAttention() {
        DistributedLock wanted = baton.lock("wanted", LeaseOptions.defaults().withLabel("import"));
        List<Lease> leases = List.of(wanted.acquire(), baton.lock("unwanted").acquire());
        var unused = wanted.async().acquire();
        expect("it is in line", () -> wanted.inspect().waiters() == 1);
        Instant granted = wanted.inspect().holders().get(0).since();
        LockOperations locks = fixture.operator().locks();

        assertThat(locks.survey(granted.plusSeconds(59)).concerns()).isEmpty();
        Survey later = locks.survey(granted.plusSeconds(200));
        assertThat(later.figures()).containsExactly(new Figure("Held", leases.size()), new Figure("Waiting", 1));
        assertThat(later.concerns()).singleElement().satisfies(concern -> {
            assertThat(concern.name()).isEqualTo("wanted");
            assertThat(concern.text()).contains("import", "for 3 min", "1 waits");
        });
    }

    @Test
    void aLockThatIsWaitedForIsFoundBehindMoreOthersThanAreSurveyed() {
        List<Lease> others = many(250, turn -> baton.lock("a-" + turn).async().acquire());
        DistributedLock wanted = baton.lock("z");
        Lease lease = wanted.acquire();
        var unused = wanted.async().acquire();
        expect("it is in line", () -> wanted.inspect().waiters() == 1);

        Survey survey = fixture.operator().locks().survey(Instant.now().plus(ofHours(1)));
        assertThat(survey.concerns()).extracting(Concern::name).containsExactly(lease.name());
        assertThat(survey.figures().get(0).value()).isLessThan(others.size());
        assertThat(survey.isComplete()).isFalse();
    }

    @Test
    void aPagePassesOverABoundedNumberOfFreeLocks() {
        many(
                30,
                turn -> baton.lock("free-" + turn)
                        .async()
                        .acquire()
                        .thenCompose(lease -> lease.async().release()));
        Lease held = baton.lock("held").acquire();
        LockOperations locks = fixture.operator().locks();
        ListingQuery query = ListingQuery.first(2).waitingForAll();

        Listing<LockReport> first = locks.inUse(LockOperations.LOCKS, query);
        assertThat(first.items()).isEmpty();
        Listing<LockReport> second = locks.inUse(LockOperations.LOCKS, query.after(first.next()));
        assertThat(second.items()).extracting(LockReport::name).containsExactly(held.name());
        assertThat(second.next()).isEmpty();
    }

    @Test
    void aJobThatHasFinishedSinceItWasSeenKeepsItsMinimumHold() {
        Lease job = baton.lock("job", LeaseOptions.defaults().withMinimumHold(ofHours(1)))
                .acquire();
        LockOperations locks = fixture.operator().locks();
        String seen =
                LockReport.idOf(locks.lock(ObjectKind.LOCK, "job").holders().get(0));
        job.release();

        assertThatThrownBy(() -> locks.release(ObjectKind.LOCK, "job", List.of(seen)))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("changed hands", "minimum hold");
        assertThat(baton.lock("job").tryAcquire()).isEmpty();
    }

    @Test
    void numbersAreWrittenAsRanges() {
        assertThat(RosterReport.ranges(List.of(0, 1, 2, 5, 200, 201))).isEqualTo("0-2, 5, 200-201");
        assertThat(RosterReport.ranges(List.of())).isEmpty();
    }
}
