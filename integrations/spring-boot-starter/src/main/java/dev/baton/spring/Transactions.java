package dev.baton.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Ends a call now, or if it ran in its caller's transaction, when that has ended. */
final class Transactions {
    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronization", Transactions.class.getClassLoader());

    private Transactions() {}

    static void exit(Guard.Pass pass, boolean succeeded, @Nullable Object result) {
        if (!PRESENT || !pass.followsCaller() || !new Deferred(pass, succeeded, result).register()) {
            await(pass.exit(succeeded, result));
        }
    }

    private static void await(CompletableFuture<?> exit) {
        try {
            exit.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private record Deferred(
            Guard.Pass pass, boolean succeeded, @Nullable Object result) {
        boolean register() {
            if (!TransactionSynchronizationManager.isSynchronizationActive()
                    || !TransactionSynchronizationManager.isActualTransactionActive()) {
                return false;
            }
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    pass.lease().ifPresent(lease -> Guards.requireHeld(lease, lease.isHeld()));
                }

                @Override
                public void afterCompletion(int status) {
                    await(pass.exit(succeeded && status == STATUS_COMMITTED, result));
                }
            });
            return true;
        }
    }
}
