package dev.baton.spring.internal.guard;

import dev.baton.guard.GuardedCall;
import dev.baton.guard.GuardedTransaction;
import dev.baton.spring.internal.Callers;
import dev.baton.spring.internal.transaction.ThreadTransactions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/**
 * One call of a guarded method.
 *
 * @param threadsUser who was signed in on the calling thread, as {@link Callers} puts it
 * @param hasPlans whether entering asks the application for a plan, which may block
 * @param awaitedBody the position of the argument that is an {@link AwaitedBody}
 */
record Invocation(
        ProxyMethodInvocation call,
        CallerPolicy policy,
        Optional<String> threadsUser,
        boolean hasPlans,
        Optional<Integer> awaitedBody) {
    Invocation with(ProxyMethodInvocation other) {
        return new Invocation(other, policy, threadsUser, hasPlans, awaitedBody);
    }

    /** Returns the call with this thread's user and transaction. */
    GuardedCall onThisThread() {
        return describe(threadsUser, ThreadTransactions.current())
                .undoneIf(ThreadTransactions.watchOwnTransaction(call));
    }

    GuardedCall describe(Optional<String> user, Optional<GuardedTransaction> transaction) {
        GuardedCall described = policy.identify(GuardedCall.of(call.getArguments()), user);
        return transaction.map(described::inTransaction).orElse(described);
    }

    /** Calls the method. A publisher calls it again for each subscriber, so the invocation is copied. */
    @Nullable
    Object proceed() throws Throwable {
        return call.invocableClone().proceed();
    }
}
