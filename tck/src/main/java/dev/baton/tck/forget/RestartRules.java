package dev.baton.tck.forget;

import static dev.baton.counter.OrderResult.Outcome.APPLIED;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import dev.baton.Baton;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.counter.RolledBackException;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A server that comes back without its latest writes, or whose clock jumps over the end of a lease. */
public final class RestartRules {
    private static final String NAME = "shop";
    private static final Duration TERM = ofSeconds(5);

    @Rule(
            id = "FORGET-15",
            needs = OWN_SERVER,
            text = "When a server with no persistence restarts under a held lease, neither an old client nor a new one"
                    + " gets the lock. The holder keeps it, with its token, for longer than its term.")
    void leasesOutliveAnEmptyRestart(Stage stage) {
        restartUnderALease(stage, Server::restartEmpty);
    }

    @Rule(id = "FORGET-16", needs = OWN_SERVER, text = "The same holds for a snapshot from before the grant.")
    void leasesOutliveARestartFromASnapshot(Stage stage) {
        restartUnderALease(stage, Server::restartFromSnapshot);
    }

    private static void restartUnderALease(Stage stage, Consumer<Server> restart) {
        DistributedLock old = lock(stage.client());
        old.acquireWithin(ofSeconds(10)).release();
        Baton holder = stage.client();
        stage.server().command("SAVE");
        Lease lease = lock(holder).acquireWithin(ofSeconds(10));

        restart.accept(stage.server());
        Stopwatch watch = Stopwatch.createStarted();
        DistributedLock fresh = lock(stage.client());
        while (watch.elapsed().compareTo(TERM.plusSeconds(1)) < 0) {
            assertThat(isGranted(fresh))
                    .as("whether a new client got the lock after %s", watch)
                    .isFalse();
            assertThat(isGranted(old))
                    .as("whether an old client got the lock after %s", watch)
                    .isFalse();
            stage.pass(ofMillis(50));
        }
        assertKeptUntilReleased(lease, fresh);
    }

    @Rule(
            id = "FORGET-17",
            needs = MOVABLE_CLOCK,
            text = "When the server's clock steps past the end of a held lease, a connected client does not get the"
                    + " lock. The holder keeps it, with its token, for longer than its term.")
    void leasesOutliveAClockStep(Stage stage) {
        DistributedLock rival = stage.client().lock(NAME);
        Lease lease = stage.client().lock(NAME).acquireWithin(ofSeconds(10));
        assertThat(rival.tryAcquire()).isEmpty();

        stage.shiftServerClock(ofSeconds(60));
        assertThat(isGranted(rival)).as("whether the rival got the lock").isFalse();
        stage.await("the holder restores its lease", () -> tokens(rival).contains(lease.fencingToken()));
        for (int second = 1; second <= 35; second++) {
            stage.pass(ofSeconds(1));
            assertThat(isGranted(rival))
                    .as("whether the rival got the lock after %d s", second)
                    .isFalse();
        }
        assertKeptUntilReleased(lease, rival);
    }

    @Rule(
            id = "FORGET-18",
            needs = OWN_SERVER,
            text = "When a restart brings back an item that was sold or money that was spent, the inventory and the"
                    + " ledger refuse writes, from a new client too, and still answer reads. Once the loss is accepted,"
                    + " they take writes again. One that lost nothing is not refused.")
    void rolledBackStockAndMoneyAreNotSpentAgain(Stage stage) {
        Baton old = stage.client();
        old.inventory(NAME).restock("hat", 1);
        old.ledger(NAME).open("ann");
        old.ledger(NAME).deposit("wage", "ann", 100);
        old.inventory("untouched").restock("hat", 1);
        stage.server().command("SAVE");
        assertThat(old.inventory(NAME).deduct(hat("first")).outcome()).isEqualTo(APPLIED);
        assertThat(old.ledger(NAME).withdraw("first", "ann", 100)).isEqualTo(Ledger.Outcome.APPLIED);

        stage.server().restartFromSnapshot();
        // The new client goes first, so the old one must have reported the loss without being asked.
        Baton fresh = stage.client();
        assertRefusesWrites(fresh);
        assertRefusesWrites(old);
        assertThat(fresh.inventory(NAME).stock("hat"))
                .map(Inventory.Stock::available)
                .hasValue(1L);
        assertThat(fresh.ledger(NAME).balance("ann")).hasValue(100);
        assertThat(old.inventory("untouched").deduct(hat("first")).outcome()).isEqualTo(APPLIED);

        assertThat(fresh.inventory(NAME).isRolledBack()).isTrue();
        assertThat(fresh.inventory("untouched").isRolledBack()).isFalse();
        fresh.inventory(NAME).acceptLoss();
        fresh.ledger(NAME).acceptLoss();
        assertThat(old.inventory(NAME).deduct(hat("third")).outcome()).isEqualTo(APPLIED);
        assertThat(old.ledger(NAME).withdraw("third", "ann", 100)).isEqualTo(Ledger.Outcome.APPLIED);
    }

    @Rule(
            id = "FORGET-19",
            needs = OWN_SERVER,
            text = "After an empty restart, an application that sets up its stock and accounts as it starts is refused,"
                    + " and so cannot sell the same item again.")
    void emptiedStockIsNotSetUpAgain(Stage stage) {
        Baton old = stage.client();
        old.inventory(NAME).stockIfAbsent("hat", 1);
        old.ledger(NAME).open("ann");
        assertThat(old.inventory(NAME).deduct(hat("first")).outcome()).isEqualTo(APPLIED);

        stage.server().restartEmpty();
        Baton fresh = stage.client();
        assertThatThrownBy(() -> fresh.inventory(NAME).stockIfAbsent("hat", 1)).isInstanceOf(RolledBackException.class);
        assertThatThrownBy(() -> fresh.ledger(NAME).open("ann")).isInstanceOf(RolledBackException.class);
        assertRefusesWrites(old);
    }

    @Rule(
            id = "FORGET-20",
            needs = OWN_SERVER,
            text = "A fresh, empty server works with no setting, and reports no loss: the first try for a lock gets it."
                    + " A restart or a flush is then reported to the listener of a client that is doing nothing.")
    void freshServersWorkAndLossesAreReported(Stage stage) {
        stage.server().restartEmpty();
        Losses losses = new Losses();
        Baton client = stage.client(builder -> builder.listener(losses));
        client.lock(NAME)
                .tryAcquire()
                .orElseThrow(() -> new AssertionError("The lock was not granted"))
                .release();
        WriteKind.prepare(client);
        assertThat(WriteKind.values()).allMatch(kind -> kind.attempt(client, "id") == Write.Outcome.ACKNOWLEDGED);
        assertThat(losses.all()).isEmpty();

        stage.server().restartEmpty();
        stage.await("the restart is reported", () -> losses.mention("restarted"));
        stage.server().command("FLUSHALL");
        stage.await("the flush is reported", () -> losses.mention("emptied"));
    }

    private static DistributedLock lock(Baton client) {
        return client.lock(NAME, LeaseOptions.renewing(TERM));
    }

    private static boolean isGranted(DistributedLock lock) {
        try {
            return lock.tryAcquire().isPresent();
        } catch (UnavailableException | OutcomeUnknownException e) {
            return false;
        }
    }

    private static List<Long> tokens(DistributedLock lock) {
        return lock.inspect().holders().stream()
                .map(LockStatus.Holder::fencingToken)
                .toList();
    }

    private static void assertKeptUntilReleased(Lease lease, DistributedLock rival) {
        assertThat(tokens(rival)).as("the holders' tokens").containsExactly(lease.fencingToken());
        assertThat(lease.release()).as("whether the lease was held to the end").isTrue();
        assertThat(rival.acquireWithin(ofSeconds(10)).fencingToken()).isGreaterThan(lease.fencingToken());
    }

    private static Order hat(String id) {
        return Order.of(id, "ann", "hat", 1);
    }

    private static void assertRefusesWrites(Baton client) {
        assertThatThrownBy(() -> client.inventory(NAME).deduct(hat("second")))
                .isInstanceOf(RolledBackException.class)
                .hasMessageContainingAll(NAME, "lost", "acceptLoss");
        assertThatThrownBy(() -> client.ledger(NAME).withdraw("second", "ann", 100))
                .isInstanceOf(RolledBackException.class)
                .hasMessageContainingAll(NAME, "lost", "acceptLoss");
    }
}
