package dev.baton.spring.internal.transaction;

import dev.baton.guard.CallStyle;
import dev.baton.guard.GuardedTransaction;
import dev.baton.guard.LockOwner;
import dev.baton.guard.LockScope;
import dev.baton.spring.internal.Libraries;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the transaction that Spring has bound to this thread. */
public final class ThreadTransactions {
    private static final String ROLLED_BACK = ThreadTransactions.class.getName() + ".rolledBack";

    private ThreadTransactions() {}

    public static Optional<GuardedTransaction> current() {
        return Libraries.TRANSACTIONS ? Synchronization.current() : Optional.empty();
    }

    /** Returns what tells, after a guarded call, whether the transaction of its own method was rolled back. */
    public static BooleanSupplier watchOwnTransaction(ProxyMethodInvocation call) {
        AtomicBoolean rolledBack = new AtomicBoolean();
        call.setUserAttribute(ROLLED_BACK, rolledBack);
        return rolledBack::get;
    }

    /** Has the transaction that a method has just entered report to the guard that watches it, if one does. */
    static void reportToGuard(MethodInvocation call) {
        if (call instanceof ProxyMethodInvocation proxied
                && proxied.getUserAttribute(ROLLED_BACK) instanceof AtomicBoolean rolledBack) {
            current().ifPresent(transaction -> transaction.noteRollbackIn(rolledBack));
        }
    }

    /** Returns this thread's transaction only if a guard has already asked for it. */
    static Optional<GuardedTransaction> known() {
        return Synchronization.registered();
    }

    /** Has this thread's transaction depend on the locks of all the methods that the thread is in. */
    static void dependOnEnclosingLocks() {
        LockScope locks = LockScope.ofThisThread();
        if (locks.lease().isPresent()) {
            current().ifPresent(locks::keepFor);
        }
    }

    private static final class Synchronization implements TransactionSynchronization {
        private final GuardedTransaction transaction = new GuardedTransaction(LockOwner.ofThisThread());
        private final IdentityHashMap<Object, Integer> savepoints = new IdentityHashMap<>();

        static Optional<GuardedTransaction> current() {
            if (!TransactionSynchronizationManager.isSynchronizationActive()
                    || !TransactionSynchronizationManager.isActualTransactionActive()) {
                return Optional.empty();
            }
            return registered().or(() -> {
                Synchronization added = new Synchronization();
                TransactionSynchronizationManager.registerSynchronization(added);
                return Optional.of(added.transaction);
            });
        }

        static Optional<GuardedTransaction> registered() {
            if (!TransactionSynchronizationManager.isSynchronizationActive()) {
                return Optional.empty();
            }
            return TransactionSynchronizationManager.getSynchronizations().stream()
                    .filter(Synchronization.class::isInstance)
                    .map(found -> ((Synchronization) found).transaction)
                    .findAny();
        }

        @Override
        public void savepoint(Object savepoint) {
            savepoints.put(savepoint, transaction.savepoint());
        }

        /** A savepoint that is not known was made before the first guarded call. */
        @Override
        public void savepointRollback(Object savepoint) {
            transaction.rolledBackTo(savepoints.getOrDefault(savepoint, 0));
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            transaction.checkLeases();
        }

        @Override
        public void afterCompletion(int status) {
            CallStyle.join(transaction.end(status == STATUS_COMMITTED, CallStyle.BLOCKING));
        }
    }
}
