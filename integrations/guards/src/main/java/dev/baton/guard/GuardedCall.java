package dev.baton.guard;

import dev.baton.Registration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a guarded method, and what its framework knows about it. Immutable. */
public final class GuardedCall {
    final @Nullable Object[] arguments;
    final Optional<String> caller;
    final Optional<GuardedTransaction> transaction;
    final LockScope enclosingLocks;
    private final Supplier<Registration> callersSpan;

    private GuardedCall(
            @Nullable Object[] arguments,
            Optional<String> caller,
            Optional<GuardedTransaction> transaction,
            LockScope enclosingLocks,
            Supplier<Registration> callersSpan) {
        this.arguments = arguments;
        this.caller = caller;
        this.transaction = transaction;
        this.enclosingLocks = enclosingLocks;
        this.callersSpan = callersSpan;
    }

    /** Returns a call with no user, outside any transaction or lock. */
    public static GuardedCall of(@Nullable Object... arguments) {
        return new GuardedCall(
                arguments, Optional.empty(), Optional.empty(), LockScope.NONE, GuardedCall::keepThreadsSpan);
    }

    private static Registration keepThreadsSpan() {
        return () -> {};
    }

    /** Names the user, whose idempotency keys are apart from everyone else's. */
    public GuardedCall byCaller(String user) {
        return new GuardedCall(arguments, Optional.of(user), transaction, enclosingLocks, callersSpan);
    }

    /** Names the caller's transaction. The lock lasts until that ends, and the result is stored only if it commits. */
    public GuardedCall inTransaction(GuardedTransaction open) {
        return new GuardedCall(arguments, caller, Optional.of(open), enclosingLocks, callersSpan);
    }

    /** Names the locks of the calls around this one, which it enters again without waiting for itself. */
    public GuardedCall within(LockScope locks) {
        return new GuardedCall(arguments, caller, transaction, locks, callersSpan);
    }

    /**
     * Names the caller's span, which the spans of the lock then have as their parent. An asynchronous call needs that, since
     * it may ask for its lock on any thread.
     *
     * @param makeCurrent makes that span the thread's current one, until the registration is closed
     */
    public GuardedCall underSpan(Supplier<Registration> makeCurrent) {
        return new GuardedCall(arguments, caller, transaction, enclosingLocks, makeCurrent);
    }

    <T> T inCallersSpan(Supplier<T> step) {
        Registration span = callersSpan.get();
        try (span) {
            return step.get();
        }
    }
}
