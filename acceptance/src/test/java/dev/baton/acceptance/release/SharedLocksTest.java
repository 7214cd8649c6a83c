package dev.baton.acceptance.release;

import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.acceptance.release.TwoReleases.Direction;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of lock passes from a process of one release to a process of the other. */
class SharedLocksTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    /** Ways to hold a lock so that a second holder of the same kind must wait. */
    enum Kind {
        MUTEX,
        WRITER,
        PERMITS,
        MULTI;

        DistributedLock of(Baton baton, String name) {
            return switch (this) {
                case MUTEX -> baton.lock(name);
                case WRITER -> baton.readWriteLock(name).writeLock();
                case PERMITS -> baton.semaphore(name, 5).withPermits(3);
                case MULTI -> baton.multiLock(List.of(name + ":a", name + ":b"));
            };
        }

        long token(Lease lease, String name) {
            return this == MULTI ? lease.fencingToken(name + ":a") : lease.fencingToken();
        }
    }

    static Stream<Arguments> kindsAndDirections() {
        return Stream.of(Kind.values())
                .flatMap(kind -> Stream.of(Direction.values()).map(direction -> Arguments.of(kind, direction)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndDirections")
    void aReleaseServesTheOthersWaiter(Kind kind, Direction direction) {
        ClientProcess holder = RELEASES.first(direction);
        ClientProcess waiter = RELEASES.second(direction);
        String name = "{served}%" + kind + direction;
        Remote<Lease> lease = holder.keep(baton -> kind.of(baton, name).acquire());
        long token = lease.call(held -> kind.token(held, name));
        waiter.run(baton -> assertThat(kind.of(baton, name).tryAcquire()).isEmpty());

        CompletableFuture<Long> next =
                waiter.start(baton -> kind.of(baton, name).callLocked(ofMinutes(1), held -> kind.token(held, name)));
        holder.run(baton ->
                expect("it is in line", () -> kind.of(baton, name).inspect().waiters() == 1));
        Step<Baton, String> status = baton -> describe(kind.of(baton, name).inspect());
        assertThat(waiter.call(status)).isEqualTo(holder.call(status));
        assertThat(next).isNotDone();

        assertThat(lease.call(Lease::release)).isTrue();
        assertThat(next.join()).isGreaterThan(token);
    }

    private static String describe(LockStatus status) {
        return status.holders().stream()
                        .map(holder -> List.of(
                                holder.label(),
                                holder.fencingToken(),
                                holder.permits(),
                                holder.isExclusive(),
                                holder.since()))
                        .toList()
                + " before " + status.waiters();
    }

    @ParameterizedTest
    @MethodSource("kindsAndDirections")
    void anExportedLeaseKeepsItsToken(Kind kind, Direction direction) {
        String name = "exported" + kind + direction;
        Remote<Lease> lease =
                RELEASES.first(direction).keep(baton -> kind.of(baton, name).acquire());
        long token = lease.call(held -> kind.token(held, name));
        String text = lease.call(Lease::export);
        RELEASES.second(direction).run(baton -> {
            Lease imported = baton.importLease(text).orElseThrow();
            assertThat(kind.token(imported, name)).isEqualTo(token);
            assertThat(imported.release()).isTrue();
        });
        RELEASES.first(direction).run(baton -> {
            assertThat(baton.importLease(text)).isEmpty();
            assertThat(kind.of(baton, name).tryAcquire().map(Lease::release)).contains(true);
        });
    }

    @ParameterizedTest
    @EnumSource
    void readersShareAndKeepAWriterOut(Direction direction) {
        String name = "catalog" + direction;
        Remote<Lease> downgraded = RELEASES.first(direction)
                .keep(baton -> baton.readWriteLock(name)
                        .downgrade(baton.readWriteLock(name).writeLock().acquire()));
        Remote<Lease> reader = RELEASES.second(direction)
                .keep(baton -> baton.readWriteLock(name).readLock().tryAcquire().orElseThrow());
        Step<Baton, Boolean> canWrite =
                baton -> baton.readWriteLock(name).writeLock().tryAcquire().isPresent();
        assertThat(downgraded.call(Lease::release)).isTrue();
        assertThat(RELEASES.first(direction).call(canWrite)).isFalse();
        assertThat(reader.call(Lease::release)).isTrue();
        assertThat(RELEASES.first(direction).call(canWrite)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aMinimumHoldKeepsTheOtherOut(Direction direction) {
        String name = "nightly" + direction;
        Step<Baton, Boolean> job = baton -> baton.lock(name).runOrSkip(ofHours(1), lease -> {});
        assertThat(RELEASES.first(direction).call(job)).isTrue();
        assertThat(RELEASES.second(direction).call(job)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aLeaseThatRunsOutGoesToTheOther(Direction direction) {
        String name = "abandoned" + direction;
        Remote<Lease> lease = RELEASES.first(direction)
                .keep(baton ->
                        baton.lock(name, LeaseOptions.fixedTerm(ofMillis(500))).acquire());
        long token = RELEASES.second(direction)
                .call(baton -> baton.lock(name).acquireWithin(ofSeconds(20)).fencingToken());
        assertThat(lease.call(Lease::isHeld)).isFalse();
        lease.run(lost -> assertThat(lost.fencingToken()).isLessThan(token));
    }

    @ParameterizedTest
    @EnumSource
    void aForcedReleaseReachesTheOthersHolder(Direction direction) {
        String name = "stuck" + direction;
        Remote<Lease> lease = RELEASES.first(direction)
                .keep(baton ->
                        baton.lock(name, LeaseOptions.renewing(ofSeconds(3))).acquire());
        RELEASES.second(direction).run(baton -> {
            assertThat(baton.lock(name).forceRelease()).isTrue();
            baton.lock(name).acquireWithin(ofSeconds(20)).release();
        });
        lease.run(lost -> expect("it knows", () -> !lost.isHeld()));
    }

    @ParameterizedTest
    @EnumSource
    void aLeaderIsSucceededByTheOthersCandidate(Direction direction) {
        String name = "boss" + direction;
        Remote<LeaderElection.Candidacy> ann = RELEASES.first(direction).keep(baton -> stand(baton, name, "ann"));
        ann.run(candidacy -> expect("ann leads", candidacy::isLeader));
        long term = ann.call(candidacy -> candidacy.term().orElseThrow());
        Remote<LeaderElection.Candidacy> bo = RELEASES.second(direction).keep(baton -> stand(baton, name, "bo"));
        Step<Baton, String> leader =
                baton -> baton.election(name).leader().orElseThrow().label();
        RELEASES.first(direction)
                .run(baton ->
                        expect("bo waits", () -> baton.election(name).inspect().waiters() == 1));
        assertThat(RELEASES.second(direction).call(leader)).isEqualTo("ann");
        assertThat(bo.call(LeaderElection.Candidacy::isLeader)).isFalse();

        ann.run(LeaderElection.Candidacy::close);
        bo.run(candidacy -> {
            expect("bo leads", candidacy::isLeader);
            assertThat(candidacy.term().orElseThrow()).isGreaterThan(term);
        });
        assertThat(RELEASES.first(direction).call(leader)).isEqualTo("bo");
    }

    @Test
    void theOldReleasesHolderAndWaiterAreShownAndOneIsRevoked() {
        String process = RELEASES.old()
                .call(baton -> ManagementFactory.getRuntimeMXBean().getName());
        Remote<Lease> lease = RELEASES.old()
                .keep(baton ->
                        baton.lock("seen", LeaseOptions.renewing(ofSeconds(3))).acquire());
        CompletableFuture<Boolean> next =
                RELEASES.old().start(baton -> baton.lock("seen").acquire().release());
        RELEASES.main().run(baton -> {
            DistributedLock lock = baton.lock("seen");
            expect("it is in line", () -> lock.inspect().waiters() == 1);
            LockStatus status = lock.inspect();
            assertThat(status.holders().get(0).process()).contains(process);
            assertThat(status.line().get(0).process()).contains(process);
            assertThat(lock.revoke(status.holders().get(0))).isTrue();
        });
        assertThat(next.join()).isTrue();
        lease.run(lost -> expect("it knows", () -> !lost.isHeld()));
    }

    @Test
    void theOldReleaseShowsALabelAsItWasGivenAndImportsItsLease() {
        String text = RELEASES.main()
                .call(baton -> baton.lock("labelled", LeaseOptions.defaults().withLabel("report"))
                        .acquire()
                        .export());
        RELEASES.old().run(baton -> {
            assertThat(baton.lock("labelled").inspect().holders().get(0).label())
                    .isEqualTo("report");
            assertThat(baton.importLease(text).orElseThrow().release()).isTrue();
        });
    }

    @Test
    void theOldReleasesLeaderAndParticipantAreShownWithoutAProcess() {
        Remote<LeaderElection.Candidacy> ann = RELEASES.old().keep(baton -> stand(baton, "unknown", "1@ann"));
        ann.run(candidacy -> expect("ann leads", candidacy::isLeader));
        RELEASES.old().run(baton -> baton.latch("unknown", 2, ofHours(1)).countDown("ann"));
        RELEASES.main().run(baton -> {
            assertThat(baton.election("unknown").leader().orElseThrow().process())
                    .isEmpty();
            var latch = baton.latch("unknown", 2, ofHours(1)).inspect();
            assertThat(latch.count()).isEmpty();
            assertThat(latch.participants().get(0).name()).isEqualTo("ann");
            assertThat(latch.participants().get(0).since()).isEmpty();
        });
        ann.run(LeaderElection.Candidacy::close);
    }

    private static LeaderElection.Candidacy stand(Baton baton, String election, String candidate) {
        return baton.election(election).stand(candidate, new LeaderElection.Listener() {
            @Override
            public void onElected(long term) {}

            @Override
            public void onRevoked(long term) {}
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLatchCountsEachParticipantOnce(Direction direction) {
        String name = "ready" + direction;
        RELEASES.first(direction).run(baton -> baton.latch(name, 2, ofHours(1)).countDown("ann"));
        CompletableFuture<Boolean> passed = RELEASES.first(direction)
                .start(baton -> baton.latch(name, 2, ofHours(1)).await(ofMinutes(1)));
        RELEASES.second(direction).run(baton -> {
            assertThat(baton.latch(name, 2, ofHours(1)).countDown("ann")).isOne();
            assertThat(baton.latch(name, 2, ofHours(1)).countDown("bo")).isZero();
        });
        assertThat(passed.join()).isTrue();
    }
}
