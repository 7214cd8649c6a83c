package dev.baton.core.lock;

import dev.baton.BatonTracer.LockKind;
import dev.baton.BatonTracer.Outcome;
import dev.baton.core.async.Futures;
import dev.baton.core.common.Tracing;
import dev.baton.core.store.LockSpec;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The spans of a call for a lease: one for its wait, and then one for its hold. */
final class LockTracing {
    private LockTracing() {}

    /** Starts a span on the caller's thread. It ends with {@code result}, unless {@link #startHold} has ended it before. */
    static Tracing.Span startWait(LockHandle lock, CompletableFuture<Optional<LeaseHandle>> result) {
        Tracing tracing = lock.context.events.tracing();
        if (!tracing.isOn()) {
            return tracing.none;
        }
        Tracing.Span wait = tracing.startLockWait(kindOf(lock), lock.name());
        Futures.when(result, lease -> wait.end(Outcome.NOT_GRANTED, null), wait::fail);
        return wait;
    }

    /** It must not refer to the application's lease, which would then not be noticed when it is dropped. */
    static Tracing.Span startHold(Tracing.Span wait, String name, CompletableFuture<LeaseState.Phase> ended) {
        Tracing.Span hold = wait.endWaitAndStartHold();
        Futures.when(
                ended,
                phase -> {
                    switch (phase) {
                        case LOST -> hold.end(Outcome.LOST, LeaseHandle.lost(name));
                        case TRANSFERRED -> hold.end(Outcome.HANDED_OVER, null);
                        default -> hold.end(Outcome.RELEASED, null);
                    }
                },
                hold::fail);
        return hold;
    }

    private static LockKind kindOf(LockHandle lock) {
        LockSpec first = lock.specs.get(0);
        return switch (first.kind()) {
            case SEMAPHORE -> LockKind.SEMAPHORE;
            case RWLOCK -> first.weight() == LockSpec.WRITER ? LockKind.WRITE_LOCK : LockKind.READ_LOCK;
            default -> lock.specs.size() > 1 ? LockKind.MULTI_LOCK : LockKind.LOCK;
        };
    }
}
