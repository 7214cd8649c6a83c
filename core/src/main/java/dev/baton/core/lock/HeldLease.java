package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;

import dev.baton.BatonException;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Timers;
import dev.baton.lock.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A granted lock.
 *
 * <p>The holder cannot ask the server whether it still holds the lock, since the answer would be old on arrival. It
 * keeps a time on its own monotonic clock instead, counted from when the granting or renewing request was sent. The
 * server started the term after that, so the lease ends here before it ends there. A renewal that is answered after
 * that time is ignored: the application may have seen {@code isHeld()} turn false, and it must stay false.
 *
 * <p>One timer serves both purposes. It fires at the next renewal or at the end of validity, whichever is first.
 */
final class HeldLease implements Lease {
    private static final Logger LOG = LoggerFactory.getLogger(HeldLease.class);

    private enum State {
        HELD,
        LOST,
        RELEASED
    }

    private final Locks locks;
    private final CallPath path;
    private final Ticket ticket;
    private final long token;
    private final long term;
    private final List<Runnable> callbacks = new ArrayList<>(0);

    private State state = State.HELD;
    private long validUntil;
    private Timers.@Nullable Timer timer;
    private @Nullable CompletableFuture<Boolean> release;

    HeldLease(Locks locks, Ticket ticket, long token, long validUntil) {
        this.locks = locks;
        this.ticket = ticket;
        this.token = token;
        this.validUntil = validUntil;
        path = locks.path;
        term = ticket.options().term().toNanos();
    }

    /** Starts the timer. A handed grant is short, so its first renewal is due sooner than a third of the term. */
    synchronized void start(long firstRenewal) {
        wakeWithin(ticket.options().renews() ? Math.min(firstRenewal, term / 3) : term);
    }

    @Override
    public String name() {
        return ticket.name();
    }

    @Override
    public long fencingToken() {
        return token;
    }

    @Override
    public synchronized boolean isHeld() {
        return state == State.HELD && path.timers().now() < validUntil;
    }

    @Override
    public void onLost(Runnable callback) {
        requireNonNull(callback, "callback");
        synchronized (this) {
            if (state == State.HELD) {
                callbacks.add(callback);
            }
            if (state != State.LOST) {
                return;
            }
        }
        path.handover().run(callback);
    }

    @Override
    public boolean release() {
        return Handover.join(startRelease());
    }

    @Override
    public void close() {
        try {
            release();
        } catch (BatonException e) {
            LOG.warn("The {} has yet to be released, and Baton goes on trying", this, e);
        }
    }

    @Override
    public Async async() {
        return () -> path.handover().async(startRelease().copy());
    }

    @Override
    public String toString() {
        return "lease on lock \"" + name() + "\" with token " + token;
    }

    /** Releases a lease that never reached the application. */
    void giveBack() {
        if (end(State.RELEASED)) {
            locks.withdraw(ticket);
        }
    }

    /** Ends the lease against its holder's will. */
    void lose() {
        if (end(State.LOST)) {
            // Nothing is added to the list once the lease has ended.
            callbacks.forEach(path.handover()::run);
            path.tell(listener -> listener.onLeaseLost(name()));
            locks.withdraw(ticket);
        }
    }

    private CompletableFuture<Boolean> startRelease() {
        Call<Boolean> call = ticket.release();
        boolean first;
        synchronized (this) {
            if (release != null && !release.isCompletedExceptionally()) {
                return release;
            }
            first = isHeld() && end(State.RELEASED);
            if (state == State.RELEASED) {
                release = call;
            } else {
                call.complete(false);
            }
        }
        if (call.isDone()) {
            lose();
        } else if (first) {
            locks.release(ticket, call);
        } else {
            path.send(call);
        }
        return call;
    }

    private synchronized boolean end(State ending) {
        if (state != State.HELD) {
            return false;
        }
        state = ending;
        if (timer != null) {
            timer.cancel();
        }
        locks.held.remove(this);
        return true;
    }

    private synchronized void wakeWithin(long nanos) {
        long time = Math.min(path.timers().now() + nanos, validUntil);
        if (state == State.HELD && (timer == null || time < timer.time())) {
            if (timer != null) {
                timer.cancel();
            }
            timer = path.timers().at(time, () -> tick(time));
        }
    }

    private void tick(long time) {
        boolean held;
        synchronized (this) {
            if (timer == null || timer.time() != time) {
                return;
            }
            timer = null;
            held = isHeld();
            wakeWithin(term / 3);
        }
        if (!held) {
            lose();
        } else if (ticket.options().renews()) {
            Call<OptionalLong> renewal = ticket.renew();
            Handover.when(renewal, this::renewed, failure -> wakeWithin(Math.min(term / 10, Locks.RETRY_PAUSE)));
            path.send(renewal);
        }
    }

    private void renewed(OptionalLong until) {
        synchronized (this) {
            if (until.isPresent() && isHeld()) {
                validUntil = Math.max(validUntil, until.getAsLong());
                return;
            }
        }
        lose();
    }
}
