package dev.baton.tck.lock;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.outcome;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.baton.Baton;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.LatchStatus;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import dev.baton.lock.LockStatus.Holder;
import dev.baton.lock.LockStatus.State;
import dev.baton.lock.LockStatus.Waiter;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for what an operator sees of a lock or a latch, and for taking a lock from one holder. */
public final class InspectionRules {
    private static final String NAME = "catalog";
    private static final Optional<String> PROCESS =
            Optional.of(ManagementFactory.getRuntimeMXBean().getName());

    @Rule(
            id = "LEASE-14",
            on = {STANDALONE, CLUSTER},
            text = "Inspection shows each holder's process beside its label, names a minimum hold as one, and lists the"
                    + " first 100 waiters in order.")
    public void showsHoldersAndWaiters(Stage stage) {
        Baton client = stage.client();
        DistributedLock seen = stage.client().readWriteLock(NAME).readLock();
        DistributedReadWriteLock importer = client.readWriteLock(NAME, labelled("import_1 ~"));
        stage.closing(importer.downgrade(importer.writeLock().acquire()));
        assertThat(client.readWriteLock(NAME).readLock().runOrSkip(ofMinutes(10), lease -> {}))
                .isTrue();
        var writer = client.readWriteLock(NAME, labelled("rebuild"))
                .writeLock()
                .async()
                .acquire();
        stage.await("the writer waits", () -> seen.inspect().waiters() == 1);
        var readers = Stream.generate(client.readWriteLock(NAME).readLock().async()::acquire)
                .limit(100)
                .toList();
        stage.await("the readers wait", () -> seen.inspect().waiters() == 101);

        LockStatus status = outcome(seen.async().inspect());
        assertThat(status.holders())
                .extracting(Holder::label, Holder::process, Holder::state)
                .containsExactly(
                        tuple("import_1 ~", PROCESS, State.HELD), tuple(PROCESS.get(), PROCESS, State.MINIMUM_HOLD));
        assertThat(status.line())
                .hasSize(100)
                .extracting(Waiter::label, Waiter::process, Waiter::isExclusive)
                .startsWith(tuple("rebuild", PROCESS, true), tuple(PROCESS.get(), PROCESS, false));
        assertThat(status.line().stream().map(Waiter::since).toList())
                .isSorted()
                .allMatch(status.holders().get(0).since()::isBefore);
        readers.forEach(reader -> reader.cancel(false));
        writer.cancel(false);
    }

    @Rule(
            id = "LEASE-15",
            on = {STANDALONE, CLUSTER},
            text =
                    "A forced release of one holder leaves the others alone, serves the line, and gives its true answer if"
                            + " its reply is lost. It ends a minimum hold that was seen as one.")
    public void revokesOneHolder(Stage stage) {
        Baton client = stage.client();
        Link link = stage.link();
        DistributedLock operator = link.client().semaphore(NAME, 3);
        Lease kept = stage.closing(client.semaphore(NAME, 3).acquire());
        Lease stuck =
                client.semaphore(NAME, 3, labelled("stuck")).withPermits(2).acquire();
        var next = client.semaphore(NAME, 3).async().acquire();
        stage.await("the next one waits", () -> operator.inspect().waiters() == 1);

        Holder seen = operator.inspect().holders().get(1);
        link.dropReply(Aim.script("lock/revoke"));
        assertThat(operator.revoke(seen)).isTrue();
        outcome(LockRules.lossOf(stuck));
        Lease successor = stage.closing(outcome(next));
        assertThat(outcome(operator.async().revoke(seen))).isFalse();
        assertThat(operator.inspect().holders())
                .extracting(Holder::fencingToken, Holder::state)
                .containsExactly(tuple(kept.fencingToken(), State.HELD), tuple(successor.fencingToken(), State.HELD));

        DistributedLock job = client.lock(NAME);
        assertThatIllegalArgumentException().isThrownBy(() -> job.revoke(seen));
        assertThat(job.runOrSkip(ofMinutes(10), lease -> {})).isTrue();
        assertThat(job.revoke(job.inspect().holders().get(0))).isTrue();
        assertThat(job.tryAcquire().map(Lease::release)).contains(true);
    }

    @Rule(
            id = "LEASE-16",
            text = "A forced release of one holder changes nothing once that has released, has passed its lease on, or"
                    + " has left only a minimum hold.")
    public void sparesASuccessor(Stage stage) {
        Baton client = stage.client();
        DistributedLock lock = client.lock(NAME, labelled("job").withMinimumHold(ofMinutes(10)));
        Lease earlier = client.lock(NAME).acquire();
        Holder released = lock.inspect().holders().get(0);
        earlier.release();
        Lease exported = lock.acquire();
        assertThat(lock.revoke(released)).isFalse();

        Holder exporter = lock.inspect().holders().get(0);
        Lease imported = stage.client().importLease(exported.export()).orElseThrow();
        assertThat(lock.revoke(exporter)).isFalse();

        Holder finished = lock.inspect().holders().get(0);
        assertThat(imported.release()).isTrue();
        assertThat(lock.revoke(finished)).isFalse();
        assertThat(lock.inspect().holders()).extracting(Holder::state).containsExactly(State.MINIMUM_HOLD);
    }

    @Rule(
            id = "LATCH-3",
            on = {STANDALONE, CLUSTER},
            text =
                    "Inspection shows a latch's count, who has counted it down and when, and which clients wait since when.")
    public void showsALatch(Stage stage) {
        DistributedLatch seen = stage.client().latch(NAME, 1, ofMinutes(1));
        assertThat(seen.inspect().count()).isEmpty();
        DistributedLatch latch = stage.client().latch(NAME, 3, ofMinutes(10));
        var waiter = latch.async().await(ofMinutes(10));
        stage.await("the client waits", () -> seen.inspect().waiters() == 1);
        LatchStatus before = seen.inspect();
        assertThat(before.count()).hasValue(3);
        assertThat(before.expiresIn()).isEmpty();

        latch.countDown("b");
        latch.countDown("a");
        latch.countDown("b");
        assertThat(latch.await(ofMinutes(0))).isFalse();
        LatchStatus status = outcome(seen.async().inspect());
        assertThat(status.counted()).isEqualTo(2);
        assertThat(status.participants())
                .extracting(LatchStatus.Party::name, LatchStatus.Party::process)
                .containsExactly(tuple("b", PROCESS), tuple("a", PROCESS));
        assertThat(status.waiting()).extracting(LatchStatus.Party::process).containsExactly(PROCESS);
        assertThat(status.waiting()).isEqualTo(before.waiting());
        assertThat(status.expiresIn().orElseThrow()).isBetween(ofMinutes(5), ofMinutes(11));

        latch.countDown("c");
        assertThat(outcome(waiter)).isTrue();
        assertThat(seen.inspect().waiting()).isEmpty();
    }

    private static LeaseOptions labelled(String label) {
        return LeaseOptions.defaults().withLabel(label);
    }
}
