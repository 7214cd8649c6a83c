package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Holds a lock for each call. A call shares the lease that a call around it, or its transaction, already has. */
record LockGuard(Baton baton, String method, KeyFunction key, LeaseOptions options, Duration longestWait)
        implements Guard {
    @Override
    public CompletableFuture<Pass> enter(GuardedCall call, CallStyle style, CompletableFuture<?> withdrawn) {
        String name = InvalidKeyException.check(key.keyOf(call.arguments), method);
        DistributedLock lock = baton.lock(name, options);
        LockedCall locked = call.enclosingLocks
                .find(name)
                .flatMap(outer -> outer.nest(options.term()))
                .orElseGet(() -> new LockedCall(SharedLease.retain(ownerOf(call, style), name), options.term()));
        return locked.turn
                .await(name, longestWait, style, withdrawn)
                .thenCompose(
                        waitLeft -> call.inCallersSpan(() -> locked.shared.acquire(lock, waitLeft, style, withdrawn)))
                .<Pass>thenApply(lease -> {
                    call.transaction.ifPresent(locked.shared::keepFor);
                    return locked;
                })
                .exceptionallyCompose(
                        failure -> locked.exit(Outcome.FAILED, style).thenCompose(exited -> failedFuture(failure)));
    }

    /** A blocking call may be running while its thread's transaction, which has the lock, is suspended. */
    private static LockOwner ownerOf(GuardedCall call, CallStyle style) {
        return call.transaction
                .map(GuardedTransaction::owner)
                .or(() -> call.owner)
                .orElseGet(() -> style == CallStyle.BLOCKING ? LockOwner.ofThisThread() : LockOwner.create());
    }
}
