package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.math.LongMath;
import dev.baton.ConfigurationException;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.common.ClockReading;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.lock.AcquisitionState.Effect;
import dev.baton.core.lock.AcquisitionState.Event;
import dev.baton.core.lock.AcquisitionState.WaitMode;
import dev.baton.core.store.Grant;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.PreparedCall;
import dev.baton.core.store.Ticket;
import dev.baton.core.store.TicketStatus;
import dev.baton.core.wait.Wait;
import dev.baton.lock.ReplicationException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One call for a grant of one lock, from its first request until it has a lease or gives up. It makes one
 * {@link TicketRequest} at a time, each under a new ticket. {@link AcquisitionState} has its decisions, and this class its
 * timers and its calls. The monitor guards the state, and effects run outside it.
 */
final class Acquisition {
    private static final long REST_AFTER_FAILURE = HeldLeases.RETRY_PAUSE / 4;
    private static final long REST_DURING_PAUSE = MILLISECONDS.toNanos(100);

    private final LockContext context;
    private final Timing timing;
    private final LockSpec lock;
    private final long waitEnds;

    /** When a call that does not wait for holders ends, however often it has had to ask. It is on the real clock. */
    private final long callEnds;

    private final Wait<Optional<HeldLease>> result = new Wait<>();
    private final AtomicBoolean hasTimeLimit = new AtomicBoolean();
    private AcquisitionState state;
    private TicketRequest current;

    /** A grant as the client has it, with its end on the client's clock. */
    private record Offer(long token, long validUntil, long firstRenewal) {}

    private Acquisition(LockContext context, LockSpec lock, long waitNanos) {
        this.context = context;
        this.lock = lock;
        timing = context.timing;
        // A new server's start-up grace does not count against the caller's time.
        long grace = context.primaries.startupGraceLeft(lock.object());
        waitEnds = LongMath.saturatedAdd(timing.now() + grace, waitNanos);
        callEnds = timing.realTime().now() + grace + timing.callTimeout().toNanos();
        context.primaries.noteTerm(lock.term());
        state = AcquisitionState.asking(waitNanos > 0);
        current = new TicketRequest(state.waitMode());
    }

    /** Returns a future that is empty if the wait runs out. Cancelling it leaves nothing held. */
    static CompletableFuture<Optional<HeldLease>> start(LockContext context, LockSpec lock, long waitNanos) {
        Acquisition acquisition = new Acquisition(context, lock, waitNanos);
        TicketRequest first = acquisition.current;
        if (context.waits.admit(lock, acquisition.result)) {
            Futures.when(acquisition.result, () -> acquisition.on(Event.CALLER_GONE));
            first.send();
        }
        return acquisition.result;
    }

    /** Takes an event that concerns whichever request is the current one. */
    private void on(Event event) {
        on(event, null, null, null);
    }

    private void on(Event event, @Nullable TicketRequest about, @Nullable Offer offer, @Nullable Throwable failure) {
        AcquisitionState.Step step;
        TicketRequest request;
        TicketRequest next;
        synchronized (this) {
            request = current;
            if (about != null && !about.equals(request)) {
                return;
            }
            step = state.on(event);
            state = step.next();
            // It is made here, so that a cancellation which comes before it is sent finds it.
            next = step.effects().contains(Effect.ASK) ? new TicketRequest(state.waitMode()) : request;
            current = next;
        }
        if (!next.equals(request) || !step.next().phase().awaitsNews()) {
            request.stopListening();
        }
        for (Effect effect : step.effects()) {
            switch (effect) {
                case ASK -> {
                    limitTimeUnlessWaiting(step.next());
                    next.send();
                }
                case SET_DEADLINE -> setDeadline();
                case POLL_LATER -> request.pollLater();
                case LIMIT_OVERTIME -> context.waits.limitOvertime(result, Optional.empty());
                case POLL_NOW -> request.pollNow();
                case CHECK_GRANT -> request.check(requireNonNull(offer));
                case CONFIRM_GRANT -> request.confirm(requireNonNull(offer).token());
                case DELIVER -> request.deliver(requireNonNull(offer));
                case WITHDRAW -> request.withdraw();
                case REST_AFTER_FAILURE -> timing.timers().after(REST_AFTER_FAILURE, () -> request.on(Event.RESTED));
                case REST_DURING_PAUSE -> {
                    limitTimeUnlessWaiting(step.next());
                    request.restDuringPause();
                }
                case GIVE_UP -> result.complete(Optional.empty());
                case GIVE_UP_ONCE_WITHDRAWN ->
                    Futures.when(context.releases.withdrawal(request.ticket), () -> result.complete(Optional.empty()));
                case FAIL -> result.completeExceptionally(requireNonNull(failure));
                case FAIL_FOR_SHORT_TERM ->
                    result.completeExceptionally(new UnavailableException("The grants of " + lock
                            + " ran out on their way from the server. A " + lock.options() + " is too short"));
            }
        }
    }

    /** A first request ends with its own timeout. One that is made again would end too late. */
    private void limitTimeUnlessWaiting(AcquisitionState now) {
        if (now.waitMode() == WaitMode.NONE && !hasTimeLimit.getAndSet(true)) {
            Futures.when(result, timing.realTime().at(callEnds, this::failForTime)::cancel);
        }
    }

    /** During a pause nobody knows yet whether the lock is free, so the call cannot say that it is taken. */
    private void failForTime() {
        long pause = context.primaries.pauseLeft(lock.object());
        String why = pause > 0
                ? "the server may have forgotten leases, so no lock is granted for another "
                        + NANOSECONDS.toMillis(pause) + " ms"
                : "it had to ask again, and timed out after "
                        + timing.callTimeout().toMillis() + " ms";
        result.completeExceptionally(
                new UnavailableException("Acquiring " + lock + " did not happen: " + why, new TimeoutException(why)));
    }

    private void setDeadline() {
        if (waitEnds != LockHandle.FOREVER) {
            Futures.when(result, timing.timers().at(waitEnds, () -> on(Event.TIME_UP))::cancel);
        }
    }

    private synchronized boolean awaitsNewsOf(TicketRequest request) {
        return request.equals(current) && state.phase().awaitsNews();
    }

    /** One ticket's way to a grant. It turns what the server says of the ticket into events. */
    final class TicketRequest {
        final Ticket ticket = context.store.newTicket(lock, context.ids.next());
        private final long doubtsBefore = context.leases.doubts();
        private final WaitMode waitMode;
        private final PreparedCall<TicketStatus> firstCall;

        /** The latest reply that found it in line. */
        private volatile @Nullable TicketStatus queued;

        private TicketRequest(WaitMode waitMode) {
            this.waitMode = waitMode;
            firstCall = context.store.acquire(
                    ticket, waitMode.joinsLine(), () -> context.releases.withdrawing(lock.object()));
        }

        /** Ends the whole call, because its server can no longer be used. */
        void abandon(Throwable failure) {
            result.completeExceptionally(failure);
        }

        /** Takes a hint of a grant, which may overtake the request's own reply. */
        void handed(long token, long expiry) {
            Futures.when(
                    firstCall.answer(),
                    first -> {
                        ClockReading clock =
                                Objects.requireNonNullElse(queued, first).clock();
                        update(new TicketStatus(TicketStatus.Kind.HANDED, token, expiry, clock));
                    },
                    failure -> {});
        }

        void update(TicketStatus status) {
            switch (status.kind()) {
                case GRANTED -> on(Event.GRANTED, fullTerm(status.token(), status.validUntil()));
                case HANDED ->
                    on(
                            needsNoConfirmation(status) ? Event.GRANTED : Event.HANDED,
                            new Offer(status.token(), status.validUntil(), HandedGrants.FIRST_RENEWAL));
                case WAITING -> {
                    queued = status;
                    on(Event.QUEUED);
                }
                case REFUSED -> on(Event.REFUSED);
                case GONE -> on(Event.GONE);
                case PAUSED -> on(Event.PAUSED);
            }
        }

        private void on(Event event) {
            Acquisition.this.on(event, this, null, null);
        }

        private void on(Event event, Offer offer) {
            Acquisition.this.on(event, this, offer, null);
        }

        private void failed(Throwable failure, boolean isFirstRequest) {
            Event event;
            if (failure instanceof ReplicationException || failure instanceof ConfigurationException) {
                event = Event.FAILED_FOR_GOOD;
            } else {
                event = isFirstRequest && failure instanceof UnavailableException ? Event.NOT_SENT : Event.FAILED;
            }
            Acquisition.this.on(event, this, null, failure);
        }

        private void send() {
            if (waitMode.joinsLine()) {
                context.waiters.expected.put(ticket.id(), this);
                stopListeningIfDecided();
            }
            Futures.when(firstCall.answer(), this::update, failure -> failed(failure, true));
            firstCall.send();
        }

        private void pollLater() {
            TicketStatus status = requireNonNull(queued);
            context.waiters.inLine.enter(lock.object(), this);
            stopListeningIfDecided();
            context.waiters.inLine.pollWithin(lock.object(), status.clock().nanosUntil(status.time()));
        }

        private void pollNow() {
            Futures.when(
                    context.store.poll(List.of(ticket)),
                    statuses -> {
                        if (statuses.get(0).kind() == TicketStatus.Kind.WAITING) {
                            on(Event.STILL_QUEUED);
                        } else {
                            update(statuses.get(0));
                        }
                    },
                    failure -> failed(failure, false));
        }

        /** Another thread may have decided its fate just before it began to listen. */
        private void stopListeningIfDecided() {
            if (!awaitsNewsOf(this)) {
                stopListening();
            }
        }

        private void stopListening() {
            if (waitMode.joinsLine()) {
                context.waiters.expected.remove(ticket.id());
                context.waiters.inLine.leave(lock.object(), this);
            }
        }

        /**
         * Another client's call has made a handed grant, so no replica has confirmed it. And behind a backlog its first
         * renewal could come too late, and the caller would lose what it had just got.
         */
        private boolean needsNoConfirmation(TicketStatus handed) {
            return lock.acceptsShortGrant()
                    && !context.primaries.waitsForReplicas(lock.object())
                    && !context.primaries.isBacklogged()
                    && HandedGrants.isLongEnough(handed.validUntil() - timing.now(), handed.grantedFor(), lock.term());
        }

        private void confirm(long token) {
            Futures.when(
                    context.store.renew(ticket, lock.term()),
                    answer -> answer.validUntil()
                            .ifPresentOrElse(until -> check(fullTerm(token, until)), () -> on(Event.GRANT_LAPSED)),
                    failure -> failed(failure, false));
        }

        private Offer fullTerm(long token, long validUntil) {
            return new Offer(token, validUntil, lock.renewalInterval());
        }

        private void check(Offer offer) {
            if (context.primaries.distrustsGrants(lock.object())) {
                on(Event.GRANT_DISTRUSTED);
            } else {
                on(timing.now() < offer.validUntil() ? Event.GRANT_VALID : Event.GRANT_EXPIRED, offer);
            }
        }

        private void deliver(Offer offer) {
            // A first renewal may shorten a handed grant to its term, and a minimum hold does not prolong the lease.
            long now = timing.now();
            long term = lock.term().toNanos();
            long validUntil = Math.min(offer.validUntil(), now + term - term / 1000);
            Grant.Source source = firstCall.answer().join().kind() == TicketStatus.Kind.GRANTED
                    ? Grant.Source.FREE_LOCK
                    : Grant.Source.LINE;
            HeldLease lease = context.leases.hold(
                    ticket, new Grant(offer.token(), now, validUntil, source), offer.firstRenewal());
            if (context.leases.doubts() != doubtsBefore) {
                lease.verify();
            }
            if (context.lifecycle.isClosing()) {
                result.completeExceptionally(Lifecycle.closed("Acquiring " + lock));
            }
            if (!result.complete(Optional.of(lease))) {
                lease.giveBack();
            }
        }

        private void withdraw() {
            if (firstCall.withdraw()) {
                context.releases.withdraw(ticket);
            }
        }

        private void restDuringPause() {
            if (waitMode.joinsLine()) {
                long left = context.primaries.pauseLeft(lock.object());
                timing.timers().after(Math.max(left, REST_DURING_PAUSE), () -> on(Event.RESTED));
            } else {
                timing.realTime().after(REST_DURING_PAUSE, () -> on(Event.RESTED));
            }
        }
    }
}
