package dev.baton.core.lock;

import dev.baton.core.async.Futures;
import dev.baton.core.store.LockSpec;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A lease that Baton holds for a recipe of its own. No application sees it, so its futures do not wait for the executor,
 * and complete on threads that must not be held up.
 */
public final class OwnLease {
    private final Releases releases;
    private final HeldLease held;

    private OwnLease(Releases releases, HeldLease held) {
        this.releases = releases;
        this.held = held;
    }

    static CompletableFuture<Optional<OwnLease>> acquire(LockContext context, LockSpec lock, boolean waits) {
        CompletableFuture<Optional<HeldLease>> step = Acquisition.start(context, lock, waits ? LockHandle.FOREVER : 0);
        CompletableFuture<Optional<OwnLease>> result = new CompletableFuture<>();
        Futures.when(result, () -> step.cancel(false));
        Futures.when(
                step,
                granted -> {
                    if (!result.complete(granted.map(held -> new OwnLease(context.releases, held)))) {
                        granted.ifPresent(HeldLease::giveBack);
                    }
                },
                result::completeExceptionally);
        return result;
    }

    public long token() {
        return held.token;
    }

    /** Names what to do once it has been lost or released. */
    public void onEnd(Runnable action) {
        Futures.when(held.ended, action);
    }

    /** Releases it, and goes on trying if that fails. The future ends with the first try. */
    public CompletableFuture<?> release() {
        held.giveBack();
        return releases.withdrawal(held.ticket);
    }
}
