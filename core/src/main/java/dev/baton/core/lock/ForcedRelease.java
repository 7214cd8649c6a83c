package dev.baton.core.lock;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.LockStore;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.core.store.StoredHolder;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;

/**
 * One forced release of one lock. The server keeps others out until the revoked holders have stopped, so this waits for
 * that, and its caller then finds the lock free or passed on.
 */
final class ForcedRelease {
    private static final long FIRST_PAUSE = MILLISECONDS.toNanos(2);
    private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(100);

    private final LockStore store;
    private final PrimaryStatus primaries;
    private final Timing timing;
    private final Waits waits;
    private final LockSpec lock;
    private final long callEnds;
    private final Wait<Boolean> result = new Wait<>();

    ForcedRelease(LockContext context, LockSpec lock) {
        store = context.store;
        primaries = context.primaries;
        timing = context.timing;
        waits = context.waits;
        this.lock = lock;
        callEnds = timing.realTime().now() + timing.callTimeout().toNanos();
    }

    /** Revokes every lease. Its answer is whether there was one. */
    CompletableFuture<Boolean> ofAll() {
        return store.forceRelease(lock)
                .whenComplete((lastToken, failure) -> primaries.announceRevocation(lock.object()))
                .thenCompose(lastToken -> lastToken.isEmpty()
                        ? completedFuture(false)
                        : awaitHolders(token -> token <= lastToken.getAsLong()));
    }

    /** Revokes one holder. Its answer is whether that was still as it had been seen. */
    CompletableFuture<Boolean> of(StoredHolder holder) {
        checkArgument(
                holder.lock().equals(lock.object()), "The holder is one of %s, and not of %s", holder.lock(), lock);
        return store.revoke(lock, holder)
                .whenComplete((revoked, failure) -> primaries.announceRevocation(lock.object()))
                .thenCompose(revoked ->
                        revoked ? awaitHolders(token -> token == holder.fencingToken()) : completedFuture(false));
    }

    /** The leases are revoked, whatever becomes of the wait. */
    private CompletableFuture<Boolean> awaitHolders(LongPredicate isRevoked) {
        if (waits.admit(lock, result)) {
            Futures.when(result, timing.realTime().at(callEnds, () -> result.complete(true))::cancel);
            look(isRevoked, FIRST_PAUSE);
        }
        return result.exceptionally(closedOrTooManyCalls -> true);
    }

    private void look(LongPredicate isRevoked, long pause) {
        Futures.when(
                Inspection.start(cursor -> store.holdersForWait(lock, cursor)),
                status -> {
                    if (status.holders().stream().noneMatch(holder -> isRevoked.test(holder.fencingToken()))) {
                        result.complete(true);
                    } else if (!result.isDone()) {
                        timing.realTime().after(pause, () -> look(isRevoked, Math.min(2 * pause, LONGEST_PAUSE)));
                    }
                },
                failure -> result.complete(true));
    }
}
