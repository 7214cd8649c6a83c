package dev.baton.cdi.internal.guard;

import com.google.common.base.Throwables;
import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.guard.CallStyle;
import dev.baton.guard.GuardedCall;
import dev.baton.guard.GuardedTransaction;
import dev.baton.guard.LockOwner;
import dev.baton.guard.LockScope;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionScoped;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each JTA transaction that meets a guard its {@link GuardedTransaction}. A guard sees its caller's transaction.
 * One that begins inside the guard is reported by {@link InsideTransaction} if an annotation began it, and otherwise by
 * the event that Narayana fires.
 */
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // a client proxy needs a constructor without parameters
public class JtaTransactions {
    /** The priority that the specification gives the interceptors of {@code @Transactional}. */
    static final int TRANSACTIONAL_PRIORITY = Interceptor.Priority.PLATFORM_BEFORE + 200;

    /** The key under which a transactional call's context has its transaction's participant. */
    private static final String PARTICIPANT = Participant.class.getName();

    /**
     * Whose leases the transactional methods on this thread's stack share. It ends with the outermost of them, since a
     * transaction whose method returns a future outlives that, while the thread goes on to other requests.
     */
    private static final ThreadLocal<@Nullable LockOwner> OWNER = new ThreadLocal<>();

    /** Set from a guard to the start of its own method's transaction, whose rollback it then learns of. */
    private static final ThreadLocal<@Nullable AtomicBoolean> OWN_ROLLBACK = new ThreadLocal<>();

    @Inject
    Instance<TransactionSynchronizationRegistry> registries;

    @Inject
    Instance<TransactionManager> managers;

    private final RegistryLookup registry =
            new RegistryLookup(() -> registries.isUnsatisfied() ? Optional.empty() : Optional.of(registries.get()));
    private final CommitsInProgress commits = new CommitsInProgress();

    /** Gives the leases that no annotation took. A commit must not be what creates the client, so it waits for the start. */
    private volatile Supplier<List<Lease>> leasesOfThread = List::of;

    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) Startup event, Baton baton) {
        leasesOfThread = baton::currentLeases;
        // This thread is the container's. A worker's may have no JNDI names.
        var unused = registry.get();
    }

    boolean isInTransaction() {
        return registry.get().filter(found -> found.getTransactionKey() != null).isPresent();
    }

    /** Returns a call with this thread's transaction. */
    GuardedCall describe(GuardedCall call) {
        return current().map(call::inTransaction).orElseGet(() -> call.ownedBy(owner()));
    }

    /**
     * Goes on from a guard to its method.
     *
     * @param rolledBack is set if the method's own transaction rolls back. Null if the method can begin none
     */
    static @Nullable Object proceed(InvocationContext call, @Nullable AtomicBoolean rolledBack) throws Exception {
        OWN_ROLLBACK.set(rolledBack);
        try {
            return call.proceed();
        } catch (Exception failure) {
            throw explained(failure, LockScope.ofThisThread().lease().filter(lease -> !lease.isHeld()));
        } finally {
            OWN_ROLLBACK.remove();
        }
    }

    /** Goes on to {@code @Transactional}, whose commit a lost lease may stop. */
    static @Nullable Object proceedToTransaction(InvocationContext call) throws Exception {
        try {
            return call.proceed();
        } catch (Exception failure) {
            throw call.getContextData().get(PARTICIPANT) instanceof Participant participant
                    ? explained(failure, participant.lostBeforeCommit)
                    : failure;
        }
    }

    /** A method does not declare JTA's checked exception, so its caller could neither catch nor map that. */
    private static Exception explained(Exception failure, Optional<Lease> lost) {
        if (lost.isEmpty()
                || Throwables.getCausalChain(failure).stream().noneMatch(RollbackException.class::isInstance)) {
            return failure;
        }
        LeaseLostException reason = new LeaseLostException(
                "The lease on \"" + lost.get().name() + "\" was lost, so the transaction was rolled back");
        reason.addSuppressed(failure);
        return reason;
    }

    /** Goes on from {@code @Transactional} to its method. */
    @Nullable
    Object proceedInTransaction(InvocationContext call) throws Exception {
        LockOwner outer = OWNER.get();
        OWNER.set(owner());
        try {
            dependOnEnclosingLocks();
            participant().ifPresent(participant -> call.getContextData().put(PARTICIPANT, participant));
            AtomicBoolean rolledBack = OWN_ROLLBACK.get();
            if (rolledBack != null) {
                OWN_ROLLBACK.remove();
                current().ifPresent(transaction -> transaction.noteRollbackIn(rolledBack));
            }
            return call.proceed();
        } finally {
            OWNER.set(outer);
        }
    }

    void onBegin(@Observes @Initialized(TransactionScoped.class) Object transaction) {
        dependOnEnclosingLocks();
    }

    /** Every transaction gets a participant, since its thread may be under a lock that no annotation took. */
    private void dependOnEnclosingLocks() {
        var unused = participant();
        LockScope locks = LockScope.ofThisThread();
        if (locks.lease().isPresent()) {
            current().ifPresent(locks::keepFor);
        }
    }

    private static LockOwner owner() {
        return Objects.requireNonNullElseGet(OWNER.get(), LockOwner::create);
    }

    private Optional<GuardedTransaction> current() {
        return participant().map(Participant::guarded);
    }

    /** Returns Baton's part in this thread's transaction, and adds it if it is new. */
    private Optional<Participant> participant() {
        TransactionSynchronizationRegistry found = registry.get().orElse(null);
        int status = found == null ? Status.STATUS_NO_TRANSACTION : found.getTransactionStatus();
        if (found == null || (status != Status.STATUS_ACTIVE && status != Status.STATUS_MARKED_ROLLBACK)) {
            return Optional.empty();
        }
        if (found.getResource(Participant.class) instanceof Participant known) {
            return Optional.of(known);
        }
        Participant added = new Participant(managersTransaction());
        if (status == Status.STATUS_ACTIVE) {
            found.registerInterposedSynchronization(added);
        } else {
            // It takes no more callbacks, but its end is certain.
            added.guarded().end(false, CallStyle.BLOCKING);
        }
        found.putResource(Participant.class, added);
        return Optional.of(added);
    }

    private @Nullable Transaction managersTransaction() {
        try {
            return managers.isResolvable() ? managers.get().getTransaction() : null;
        } catch (SystemException e) {
            throw new IllegalStateException("The transaction manager has failed", e);
        }
    }

    /** Lets one transaction commit only while its leases are held, and tells the guards of its end. */
    private final class Participant implements Synchronization {
        /** Null where the container keeps its transaction manager to itself. */
        private final @Nullable Transaction transaction;

        private volatile @Nullable GuardedTransaction guarded;
        private volatile Registration watch = () -> {};
        private volatile List<Lease> neededForCommit = List.of();
        private volatile Optional<Lease> lostBeforeCommit = Optional.empty();

        Participant(@Nullable Transaction transaction) {
            this.transaction = transaction;
        }

        /** It is made on first use, since its owner is not known yet when the transaction begins. */
        synchronized GuardedTransaction guarded() {
            GuardedTransaction known = guarded;
            if (known == null) {
                known = new GuardedTransaction(owner());
                guarded = known;
            }
            return known;
        }

        @Override
        public void beforeCompletion() {
            List<Lease> leases = new ArrayList<>(leasesOfThread.get());
            GuardedTransaction known = guarded;
            if (known != null) {
                leases.addAll(known.leases());
            }
            neededForCommit = leases;
            // Marking the transaction any earlier would make @Transactional roll it back without an exception.
            if (transaction != null) {
                watch = commits.stopIfLost(transaction, leases);
            }
            GuardedTransaction.checkLeases(leases);
        }

        @Override
        public void afterCompletion(int status) {
            watch.close();
            // This comes before the guards end, since a lease that they have released is not held either.
            if (status != Status.STATUS_COMMITTED) {
                lostBeforeCommit = neededForCommit.stream()
                        .filter(lease -> !lease.isHeld())
                        .findFirst();
            }
            GuardedTransaction known = guarded;
            if (known != null) {
                known.end(
                        status == Status.STATUS_COMMITTED,
                        EventLoop.runsThisThread() ? CallStyle.ASYNCHRONOUS : CallStyle.BLOCKING);
            }
        }
    }
}
