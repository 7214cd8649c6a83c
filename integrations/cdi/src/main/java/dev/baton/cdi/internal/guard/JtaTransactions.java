package dev.baton.cdi.internal.guard;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.baton.guard.CallStyle;
import dev.baton.guard.GuardedCall;
import dev.baton.guard.GuardedTransaction;
import dev.baton.guard.LockOwner;
import dev.baton.guard.LockScope;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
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
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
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

    private static final String REGISTRY_IN_JNDI = "java:comp/TransactionSynchronizationRegistry";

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

    private final Supplier<Optional<TransactionSynchronizationRegistry>> registry =
            Suppliers.memoize(this::findRegistry);

    @SuppressWarnings("BanJNDI") // the name is a constant of the specification
    private Optional<TransactionSynchronizationRegistry> findRegistry() {
        try {
            return Optional.of(
                    registries.isUnsatisfied() ? InitialContext.doLookup(REGISTRY_IN_JNDI) : registries.get());
        } catch (NamingException noTransactions) {
            return Optional.empty();
        }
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
            Optional<Lease> lost = LockScope.ofThisThread().lease().filter(lease -> !lease.isHeld());
            if (lost.isEmpty()
                    || Throwables.getCausalChain(failure).stream().noneMatch(RollbackException.class::isInstance)) {
                throw failure;
            }
            // The method does not declare JTA's checked exception, so its caller could not catch that.
            LeaseLostException reason = new LeaseLostException(
                    "The lease on \"" + lost.get().name() + "\" was lost, so the transaction was rolled back");
            reason.addSuppressed(failure);
            throw reason;
        } finally {
            OWN_ROLLBACK.remove();
        }
    }

    /** Goes on from {@code @Transactional} to its method. */
    @Nullable
    Object proceedInTransaction(InvocationContext call) throws Exception {
        LockOwner outer = OWNER.get();
        OWNER.set(owner());
        try {
            dependOnEnclosingLocks();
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

    private void dependOnEnclosingLocks() {
        LockScope locks = LockScope.ofThisThread();
        if (locks.lease().isPresent()) {
            current().ifPresent(locks::keepFor);
        }
    }

    private static LockOwner owner() {
        return Objects.requireNonNullElseGet(OWNER.get(), LockOwner::create);
    }

    private Optional<GuardedTransaction> current() {
        TransactionSynchronizationRegistry found = registry.get().orElse(null);
        int status = found == null ? Status.STATUS_NO_TRANSACTION : found.getTransactionStatus();
        if (found == null || (status != Status.STATUS_ACTIVE && status != Status.STATUS_MARKED_ROLLBACK)) {
            return Optional.empty();
        }
        if (found.getResource(GuardedTransaction.class) instanceof GuardedTransaction known) {
            return Optional.of(known);
        }
        GuardedTransaction added = new GuardedTransaction(owner());
        if (status == Status.STATUS_ACTIVE) {
            found.registerInterposedSynchronization(new CommitCheck(added, managersTransaction()));
        } else {
            // It takes no more callbacks, but its end is certain.
            added.end(false, CallStyle.BLOCKING);
        }
        found.putResource(GuardedTransaction.class, added);
        return Optional.of(added);
    }

    private @Nullable Transaction managersTransaction() {
        try {
            return managers.isResolvable() ? managers.get().getTransaction() : null;
        } catch (SystemException e) {
            throw new IllegalStateException("The transaction manager has failed", e);
        }
    }

    /** @param transaction null where the container keeps its transaction manager to itself */
    private record CommitCheck(
            GuardedTransaction guarded, @Nullable Transaction transaction) implements Synchronization {
        @Override
        public void beforeCompletion() {
            guarded.checkLeases();
            // JPA may write after this, and wait there for a row until the lease is gone. Marking the transaction any
            // earlier would make @Transactional roll it back without an exception.
            if (transaction != null) {
                guarded.onLeaseLost(() -> preventCommit(transaction));
            }
        }

        private static void preventCommit(Transaction transaction) {
            try {
                if (transaction.getStatus() == Status.STATUS_ACTIVE) {
                    transaction.setRollbackOnly();
                }
            } catch (SystemException | IllegalStateException tooLate) {
                // The commit is under way, and only a fencing token can stop it now.
            }
        }

        @Override
        public void afterCompletion(int status) {
            guarded.end(
                    status == Status.STATUS_COMMITTED,
                    EventLoop.runsThisThread() ? CallStyle.ASYNCHRONOUS : CallStyle.BLOCKING);
        }
    }
}
