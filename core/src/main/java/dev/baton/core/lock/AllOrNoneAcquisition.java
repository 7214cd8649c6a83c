package dev.baton.core.lock;

import dev.baton.OutagePolicy;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.common.OutageCauses;
import dev.baton.core.common.Tracing;
import dev.baton.core.store.Ticket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One call for a lease. It acquires a handle's locks one by one, and ends with all of them or none. */
final class AllOrNoneAcquisition {
    private final LockHandle lock;
    private final LockContext context;
    private final long began;
    private final long waitNanos;
    private final Tracing.Span span;
    private final @Nullable Throwable acquiredAt = LeaseHandle.here();
    private final CompletableFuture<Optional<LeaseHandle>> result = new CompletableFuture<>();

    /** Only one step at a time touches it. */
    private final List<HeldLease> parts = new ArrayList<>(1);

    private AllOrNoneAcquisition(LockHandle lock, long waitNanos) {
        this.lock = lock;
        this.waitNanos = waitNanos;
        context = lock.context;
        began = context.timing.now();
        span = LockTracing.startWait(lock, result);
    }

    /** Returns a future that is empty if the wait runs out. Cancelling it leaves nothing held. */
    static CompletableFuture<Optional<LeaseHandle>> start(LockHandle lock, long waitNanos) {
        AllOrNoneAcquisition acquisition = new AllOrNoneAcquisition(lock, waitNanos);
        acquisition.next();
        acquisition.limitTimeOfMultiLock();
        return acquisition.result;
    }

    /** Its names are taken one after the other, and a call that does not wait has one call timeout for them all. */
    private void limitTimeOfMultiLock() {
        if (waitNanos == 0 && lock.specs.size() > 1) {
            Duration timeout = context.timing.callTimeout();
            long grace = context.primaries.startupGraceLeft(lock.specs.get(0).object());
            Timers.Timer timer = context.timing.realTime().after(grace + timeout.toNanos(), () -> {
                String why =
                        "its " + lock.specs.size() + " names were not all taken within " + timeout.toMillis() + " ms";
                result.completeExceptionally(new UnavailableException(
                        "Acquiring " + lock + " did not happen: " + why, new TimeoutException(why)));
            });
            Futures.when(result, timer::cancel);
        }
    }

    private long left() {
        return waitNanos == LockHandle.FOREVER ? waitNanos : Math.max(0, waitNanos - (context.timing.now() - began));
    }

    private void next() {
        CompletableFuture<Optional<HeldLease>> step = Acquisition.start(
                context, lock.specs.get(parts.size()), parts.isEmpty() && waitNanos > 0 ? Math.max(1, left()) : left());
        Futures.when(result, () -> step.cancel(false));
        Futures.when(step, part -> part.ifPresentOrElse(this::granted, () -> end(false)), this::failed);
    }

    private void granted(HeldLease part) {
        parts.add(part);
        if (result.isDone()) {
            giveBack();
        } else if (parts.size() < lock.specs.size()) {
            next();
        } else if (parts.size() == 1 || parts.stream().allMatch(HeldLease::isHeld)) {
            end(true);
        } else if (left() > 0) {
            giveBack();
            next();
        } else {
            end(false);
        }
    }

    private void failed(Throwable failure) {
        giveBack();
        if (OutageCauses.isOutage(failure) && lock.policy == OutagePolicy.ALLOW) {
            end(true);
        } else if (OutageCauses.isOutage(failure)
                && lock.policy == OutagePolicy.DENY
                && waitNanos != LockHandle.FOREVER) {
            end(false);
        } else {
            result.completeExceptionally(failure);
        }
    }

    private void end(boolean granted) {
        long elapsed = context.timing.now() - began;
        context.events.tell(listener -> listener.onLockWait(lock.name(), Duration.ofNanos(elapsed), granted));
        if (!granted) {
            giveUp();
            return;
        }
        LeaseHandle lease = new LeaseHandle(context, lock.name(), List.copyOf(parts), acquiredAt);
        lease.traceHoldAfter(span);
        if (!result.complete(Optional.of(lease))) {
            lease.giveBack();
        }
    }

    /** The caller is answered once the names that it had are free, so that no later call finds them taken. */
    private void giveUp() {
        List<Ticket> taken = parts.stream().map(part -> part.ticket).toList();
        giveBack();
        if (!taken.isEmpty()) {
            context.waits.limitOvertime(result, Optional.empty());
        }
        Futures.when(
                Futures.all(taken.stream().map(context.releases::withdrawal).toList()),
                () -> result.complete(Optional.empty()));
    }

    private void giveBack() {
        parts.forEach(HeldLease::giveBack);
        parts.clear();
    }
}
