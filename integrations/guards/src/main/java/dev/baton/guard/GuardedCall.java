package dev.baton.guard;

import dev.baton.Registration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a guarded method, and what its framework knows about it. Each method returns a changed copy. */
public final class GuardedCall {
    final @Nullable Object[] arguments;

    Optional<String> caller = Optional.empty();
    Optional<GuardedTransaction> transaction = Optional.empty();
    Optional<LockOwner> owner = Optional.empty();
    LockScope enclosingLocks = LockScope.NONE;
    BooleanSupplier undone = () -> false;
    private Supplier<Registration> callersSpan = GuardedCall::keepThreadsSpan;

    private GuardedCall(@Nullable Object[] arguments) {
        this.arguments = arguments;
    }

    /** Returns a call with no user, outside any transaction or lock. */
    public static GuardedCall of(@Nullable Object... arguments) {
        return new GuardedCall(arguments);
    }

    private static Registration keepThreadsSpan() {
        return () -> {};
    }

    private GuardedCall copyWith(Consumer<GuardedCall> change) {
        GuardedCall copy = new GuardedCall(arguments);
        copy.caller = caller;
        copy.transaction = transaction;
        copy.owner = owner;
        copy.enclosingLocks = enclosingLocks;
        copy.undone = undone;
        copy.callersSpan = callersSpan;
        change.accept(copy);
        return copy;
    }

    /** Names the user, whose idempotency keys are apart from everyone else's. See {@link CallerNames}. */
    public GuardedCall byCaller(String user) {
        return copyWith(copy -> copy.caller = Optional.of(user));
    }

    /** Names the caller's transaction. The lock lasts until that ends, and the result is stored only if it commits. */
    public GuardedCall inTransaction(GuardedTransaction open) {
        return copyWith(copy -> copy.transaction = Optional.of(open));
    }

    /**
     * Names the owner whose leases a call outside any transaction shares. By default a blocking call has its thread's,
     * which is wrong where a transaction can outlive its thread's task.
     */
    public GuardedCall ownedBy(LockOwner sharer) {
        return copyWith(copy -> copy.owner = Optional.of(sharer));
    }

    /** Names the locks of the calls around this one, which it enters again without waiting for itself. */
    public GuardedCall within(LockScope locks) {
        return copyWith(copy -> copy.enclosingLocks = locks);
    }

    /**
     * Names what tells, once the work has succeeded, that its own transaction was rolled back without an exception. Its
     * result is then not stored.
     */
    public GuardedCall undoneIf(BooleanSupplier rolledBack) {
        return copyWith(copy -> copy.undone = rolledBack);
    }

    /**
     * Names the caller's span, which the spans of the lock then have as their parent. An asynchronous call needs that, since
     * it may ask for its lock on any thread.
     *
     * @param makeCurrent makes that span the thread's current one, until the registration is closed
     */
    public GuardedCall underSpan(Supplier<Registration> makeCurrent) {
        return copyWith(copy -> copy.callersSpan = makeCurrent);
    }

    <T> T inCallersSpan(Supplier<T> step) {
        Registration span = callersSpan.get();
        try (span) {
            return step.get();
        }
    }
}
