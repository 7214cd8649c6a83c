package dev.baton.spring.internal.transaction;

import com.google.common.collect.MapMaker;
import dev.baton.guard.CallStyle;
import dev.baton.guard.GuardedTransaction;
import dev.baton.guard.LockOwner;
import dev.baton.guard.LockScope;
import dev.baton.guard.ReactorGuards;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Finds the transaction that Spring has put in a subscriber's context. It is loaded only where Reactor is. */
public final class ReactiveTransactions {
    // A transaction has the same context as those that it suspends.
    private static final Map<TransactionContext, LockOwner> OWNERS =
            new MapMaker().weakKeys().makeMap();

    /** A key in a subscriber's context. The transactions of the methods that this one calls do not find it. */
    private record OwnTransaction(Method method) {}

    private ReactiveTransactions() {}

    public static Mono<Optional<GuardedTransaction>> current() {
        return TransactionContextManager.currentContext()
                .map(ReactiveTransactions::find)
                .onErrorReturn(NoTransactionException.class, Optional.empty());
    }

    /** Returns the context in which a guarded method's own transaction sets a flag if it is rolled back. */
    public static Context watchOwnTransaction(Context context, Method method, AtomicBoolean rolledBack) {
        return context.put(new OwnTransaction(method), rolledBack);
    }

    /**
     * Has the transaction of a {@code Mono} or {@code Flux} depend on the locks around it, and report to its method's
     * guard. Other results pass.
     */
    static @Nullable Object joinGuards(@Nullable Object result, Method method) {
        // A blocking method may wait for the result.
        LockScope onThread = LockScope.ofThisThread();
        if (result instanceof Mono<?> mono && method.getReturnType().isAssignableFrom(Mono.class)) {
            return dependOn(onThread).then(reportToGuard(method)).then(mono);
        } else if (result instanceof Flux<?> flux && method.getReturnType().isAssignableFrom(Flux.class)) {
            return dependOn(onThread).then(reportToGuard(method)).thenMany(flux);
        }
        return result;
    }

    private static Mono<?> reportToGuard(Method method) {
        return Mono.deferContextual(
                        context -> Mono.justOrEmpty(context.<AtomicBoolean>getOrEmpty(new OwnTransaction(method))))
                .flatMap(rolledBack -> current()
                        .doOnNext(found -> found.ifPresent(transaction -> transaction.noteRollbackIn(rolledBack))));
    }

    private static Mono<?> dependOn(LockScope onThread) {
        return Mono.deferContextual(context -> {
            LockScope inContext = ReactorGuards.scopeOf(context);
            if (onThread.lease().isEmpty() && inContext.lease().isEmpty()) {
                return Mono.empty();
            }
            return current()
                    .doOnNext(found -> found.ifPresent(transaction -> {
                        onThread.keepFor(transaction);
                        inContext.keepFor(transaction);
                    }));
        });
    }

    private static Optional<GuardedTransaction> find(TransactionContext context) {
        TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
        LockOwner owner = OWNERS.computeIfAbsent(context, unused -> LockOwner.create());
        // The calls of one transaction may be on several threads.
        synchronized (owner) {
            if (!manager.isSynchronizationActive() || !manager.isActualTransactionActive()) {
                return Optional.empty();
            }
            for (TransactionSynchronization registered : manager.getSynchronizations()) {
                if (registered instanceof Synchronization ours) {
                    return Optional.of(ours.transaction);
                }
            }
            GuardedTransaction transaction = new GuardedTransaction(owner);
            manager.registerSynchronization(new Synchronization(transaction));
            return Optional.of(transaction);
        }
    }

    private record Synchronization(GuardedTransaction transaction) implements TransactionSynchronization {
        @Override
        public Mono<Void> beforeCommit(boolean readOnly) {
            return Mono.fromRunnable(transaction::checkLeases);
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            return Mono.fromFuture(() -> transaction.end(status == STATUS_COMMITTED, CallStyle.ASYNCHRONOUS), true)
                    .then();
        }
    }
}
