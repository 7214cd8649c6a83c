package dev.baton.cdi.internal.guard;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import dev.baton.Registration;
import dev.baton.lock.Lease;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stops a commit whose lease is lost after Baton's check. JPA may write after that check, and wait there for a row until
 * the lease is gone.
 */
final class CommitsInProgress {
    /** A lease keeps its callbacks until it ends, so a job's many transactions share one. */
    private final Map<Lease, Set<Transaction>> byLease =
            new MapMaker().weakKeys().makeMap();

    /** Marks a transaction for a rollback if one of the leases is lost before the registration is closed. */
    Registration stopIfLost(Transaction transaction, List<Lease> leases) {
        List<Set<Transaction>> watched = leases.stream()
                .map(lease -> byLease.computeIfAbsent(lease, CommitsInProgress::watch))
                .toList();
        watched.forEach(commits -> commits.add(transaction));
        return () -> watched.forEach(commits -> commits.remove(transaction));
    }

    private static Set<Transaction> watch(Lease lease) {
        Set<Transaction> commits = Sets.newConcurrentHashSet();
        lease.onLost(() -> commits.forEach(CommitsInProgress::stop));
        return commits;
    }

    private static void stop(Transaction transaction) {
        try {
            if (transaction.getStatus() == Status.STATUS_ACTIVE) {
                transaction.setRollbackOnly();
            }
        } catch (SystemException | IllegalStateException tooLate) {
            // The commit is under way, and only a fencing token can stop it now.
        }
    }
}
