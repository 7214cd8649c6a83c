package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The guards' part in one transaction. A framework makes one for each transaction, calls {@link #checkLeases} as its last
 * step before the commit, and {@link #end} afterwards.
 */
public final class GuardedTransaction {
    /** Something that waits for a transaction to end. */
    @FunctionalInterface
    public interface Action {
        /** Acts on the transaction's outcome. */
        CompletableFuture<?> run(boolean committed, CallStyle style);
    }

    private record Pending(Action action, boolean belongsToGuard) {}

    private final LockOwner owner;
    private final CopyOnWriteArrayList<Lease> leases = new CopyOnWriteArrayList<>();
    private final List<Pending> pending = new ArrayList<>();
    private @Nullable Boolean committed;

    /** Creates one whose calls share their leases with those of the owner's other transactions. */
    public GuardedTransaction(LockOwner owner) {
        this.owner = owner;
    }

    /** Returns whether any lock was taken for it. */
    public boolean dependsOnLeases() {
        return !leases.isEmpty();
    }

    /**
     * Checks that it may commit.
     *
     * @throws LeaseLostException if a lease is lost, and so it must roll back
     */
    public void checkLeases() {
        checkLeases(leases);
    }

    /** As {@link #checkLeases()}, for leases that no guard took. */
    public static void checkLeases(List<Lease> leases) {
        for (Lease lease : leases) {
            if (!lease.isHeld()) {
                throw new LeaseLostException(
                        "The lease on \"" + lease.name() + "\" was lost, so the transaction is rolled back");
            }
        }
    }

    /** Returns the leases that its commit depends on so far. */
    public List<Lease> leases() {
        return List.copyOf(leases);
    }

    /**
     * Leaves an action for the end. Actions run in the order that they were left, before any result is stored or lock is
     * released. If the end has come already, it runs now in the given style, and the future is its own.
     */
    public CompletableFuture<?> runAtEnd(Action action, CallStyle style) {
        return leave(new Pending(action, false), style);
    }

    /** Sets a flag at the end if the work from here on is rolled back, for {@link GuardedCall#undoneIf}. */
    public void noteRollbackIn(AtomicBoolean rolledBack) {
        var unused =
                runAtEnd((committed, style) -> completedFuture(rolledBack.getAndSet(!committed)), CallStyle.BLOCKING);
    }

    /** Returns the present point in the transaction, for {@link #rolledBackTo}. */
    public synchronized int savepoint() {
        return pending.size();
    }

    /** Notes that the work since a savepoint is undone, however the transaction ends. */
    public synchronized void rolledBackTo(int savepoint) {
        pending.subList(savepoint, pending.size())
                .replaceAll(undone ->
                        new Pending((unused, style) -> undone.action.run(false, style), undone.belongsToGuard));
    }

    /** Does all that has waited for the end. The future fails if any of it does. */
    public CompletableFuture<?> end(boolean didCommit, CallStyle style) {
        List<Pending> due;
        synchronized (this) {
            committed = didCommit;
            // Guards go latest first, so that a result is stored before the lock around it is released.
            due = Stream.concat(
                            pending.stream().filter(each -> !each.belongsToGuard),
                            Lists.reverse(pending).stream().filter(Pending::belongsToGuard))
                    .toList();
        }
        return Futures.inTurn(due, each -> each.action.run(didCommit, style));
    }

    LockOwner owner() {
        return owner;
    }

    /** Has the commit depend on a lease. Returns false if it did already. */
    boolean dependOn(Lease lease) {
        return leases.addIfAbsent(lease);
    }

    /** As {@link #runAtEnd}, for leaving a guard. */
    CompletableFuture<?> afterEnd(Action action, CallStyle style) {
        return leave(new Pending(action, true), style);
    }

    private CompletableFuture<?> leave(Pending later, CallStyle style) {
        boolean outcome;
        synchronized (this) {
            if (committed == null) {
                pending.add(later);
                return completedFuture(true);
            }
            outcome = committed;
        }
        return later.action.run(outcome, style);
    }
}
