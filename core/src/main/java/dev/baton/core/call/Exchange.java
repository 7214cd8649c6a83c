package dev.baton.core.call;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.lua.Program;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries one batch of calls to the server, through as many attempts as their timeouts allow.
 *
 * <p>Its retries depend on its {@link CallState}: whether a copy that was already sent may have run, or may yet. While none can
 * have, each attempt is built afresh from the calls that are still wanted. Once one may have, a write that must run only
 * once is sent again with the same receipt and deadline. The server then repeats its first reply, runs it for the first
 * time, or says that it is late. A late copy that finds no receipt, while the receipt would still be there, proves that
 * none ran and none will.
 *
 * <p>Each attempt needs {@link Clearance}, which may hold it back. Where the primary has replicas, a reply counts only
 * once they have its writes. If another process takes over first, the batch is sent to that one, as after a lost reply.
 *
 * <p>A batch of several objects needs more at a few steps, which {@link CombinedExchange} overrides.
 *
 * <p>The monitor guards the state, and is never held while a backend or a call's future is used.
 */
sealed class Exchange implements SendWindow.Occupant permits CombinedExchange {
    static final AttemptFailure SILENCE = AttemptFailure.delayed("the server has not answered");
    private static final AttemptFailure UNCONFIRMED =
            AttemptFailure.delayed("the primary has done it, and its replicas have not confirmed it");
    private static final AttemptFailure SLOW_LINK =
            AttemptFailure.delayed("the link to the server is too busy to carry it within its timeout");
    private static final AttemptFailure RECEIPT_GONE =
            AttemptFailure.delayed("the server's clock is past the end of the call's receipt");

    private static final long LONGEST_RETRY_PAUSE_MILLIS = 100;

    final Exchanges all;
    final Batch batch;

    private final Timing timing;
    private final Timers realTime;
    private final AtomicReference<@Nullable Consumer<Executor>> onFirstOutcome;
    private final Traffic traffic;
    private final Clearance clearance;
    private final Runnable nextAttempt = this::attempt;

    private final long arrival;
    private final long began;

    private CallState state;
    private @Nullable Copy copy;
    private Timers.@Nullable Timer timeout;
    private AttemptFailure latestFailure = SILENCE;
    private @Nullable CompletableFuture<Boolean> confirmation;
    private @Nullable CallFailure finalFailure;
    private volatile boolean sendsSource;
    private int retries;

    Exchange(Exchanges all, Batch batch, CallState state, Consumer<Executor> onFirstOutcome) {
        this.all = all;
        this.batch = batch;
        this.state = state;
        this.onFirstOutcome = new AtomicReference<>(onFirstOutcome);
        timing = all.timing;
        realTime = timing.realTime();
        traffic = all.traffic.of(batch.first.slot);
        clearance = new Clearance(all.watches, timing, batch.first);
        arrival = all.nextArrival();
        began = realTime.now();
    }

    @Override
    public int work() {
        return batch.work;
    }

    @Override
    public int bytes() {
        return batch.bytes;
    }

    @Override
    public long arrival() {
        return arrival;
    }

    long age() {
        return realTime.now() - began;
    }

    boolean isPrimaryDown() {
        return traffic.outage().known() != null;
    }

    void start() {
        expire();
        attempt();
    }

    /** Ends the exchange, and fails the calls that it still has. */
    void abort() {
        giveUp(null, realTime);
    }

    private void attempt() {
        if (traffic.window().enter(this)) {
            send();
        }
    }

    /** Sends a copy if it is cleared. The exchange has its place in the window. */
    @Override
    public void send() {
        Clearance.Verdict verdict = clearance.ask();
        if (verdict instanceof Clearance.Go go) {
            sendCleared(go);
        } else {
            leaveWindowUnsent();
            hold((Clearance.Hold) verdict);
        }
    }

    void leaveWindowUnsent() {
        traffic.window().leave(this, realTime);
    }

    private void hold(Clearance.Hold hold) {
        boolean unwanted;
        synchronized (this) {
            latestFailure = hold.reason();
            unwanted = state == CallState.ENDED || (state == CallState.NOT_RUN && batch.isUnwanted());
        }
        if (unwanted) {
            abort();
        } else {
            attemptAfter(hold.until());
        }
    }

    void attemptAfter(CompletableFuture<?> check) {
        afterCheck(check, nextAttempt);
    }

    /** If the check of the primary fails, this attempt has failed in the same way, though unsent. */
    private void afterCheck(CompletableFuture<?> check, Runnable next) {
        Futures.when(check, checked -> next.run(), failure -> {
            AttemptFailure cause = AttemptFailure.of(failure);
            note(cause);
            if (cause.isTransient()) {
                retry();
            } else {
                giveUp(cause, realTime);
            }
        });
    }

    void sendCleared(Clearance.Go go) {
        Copy next = nextCopyOrEnd();
        if (next != null) {
            transmit(next, go, batch.script, false, next.request(), null);
        }
    }

    /** Returns the copy to send now. If no call is left that wants one, it ends the exchange and returns null. */
    @Nullable
    Copy nextCopyOrEnd() {
        if (batch.bytes >= LinkSpeed.LARGE) {
            refuseWhatWouldArriveLate();
        }
        Copy next;
        synchronized (this) {
            next = state == CallState.ENDED ? null : mustRepeatItsCopy() ? copy : all.copies.build(batch);
            copy = next;
            state = next == null ? state : state.afterSending();
        }
        if (next == null) {
            leaveWindowUnsent();
            abort();
        }
        return next;
    }

    /** Hands a request to the backend, with the times of a copy. {@code proof} is the text that a combined batch names. */
    void transmit(
            Copy next, Clearance.Go go, Program script, boolean withSource, Request request, @Nullable String proof) {
        List<byte[]> args = request.args(next.stamp(), go.expectations(), next.deadline(), next.keepUntil(), proof);
        long sent = timing.now();
        CompletableFuture<List<Object>> reply = all.sender.run(script, withSource || sendsSource, request.keys(), args);
        Executor followUps = executorAfter(reply);
        Futures.when(
                reply,
                values -> {
                    long now = timing.now();
                    traffic.window().answered(this, sent, now);
                    all.proof.linkDelay.observe(now - sent);
                    traffic.window().leave(this, followUps);
                    replied(next, go, values, sent, now, followUps);
                },
                failure -> {
                    traffic.window().leave(this, followUps);
                    failed(AttemptFailure.of(failure), script, followUps);
                });
    }

    /** A backend that answers at once must not have this caller's thread serve everyone else's calls. */
    private Executor executorAfter(CompletableFuture<?> step) {
        return step.isDone() ? realTime : Runnable::run;
    }

    /**
     * A call that has waited for a slow link until its time is nearly up would take the link from others, only to end as
     * unknown. One that has hardly waited always goes, so that a wrong estimate is corrected.
     */
    private void refuseWhatWouldArriveLate() {
        long needed = Math.min(
                traffic.window().nanosToDrain() * 3 / 2, timing.callTimeout().toNanos() * 9 / 10);
        CallFailure failure;
        synchronized (this) {
            if (state != CallState.NOT_RUN) {
                return;
            }
            failure = failure(SLOW_LINK);
        }
        batch.failThoseDueBy(realTime.now() + needed, failure);
    }

    synchronized CallState state() {
        return state;
    }

    synchronized boolean mustRepeatItsCopy() {
        return state == CallState.IN_DOUBT && batch.effect == Route.Effect.WITH_RECEIPT;
    }

    private void replied(Copy sent, Clearance.Go go, List<Object> values, long sentAt, long now, Executor followUps) {
        try {
            Reply reply = new Reply(values, sentAt);
            all.serverClock.observe(batch.first.slot, reply.micros(), sentAt, now);
            traffic.outage().heard();
            if (reply.status == Reply.UNEXPECTED_SERVER) {
                attemptEnded(all.sender.mayResend());
                afterCheck(clearance.refute(go), this::retry);
                return;
            }
            clearance.observeClock(go, reply, sentAt, now);
            if (reply.status == Reply.DONE) {
                ran(PartReply.read(batch, sent, reply), go, followUps);
            } else {
                didNothing(sent, reply, now, followUps);
            }
        } catch (RuntimeException e) {
            malformed(e, followUps);
        }
    }

    private void ran(List<PartReply> replies, Clearance.Go go, Executor followUps) {
        // The server gets the next batch before this one's callers are woken.
        reportFirstOutcome(followUps);
        if (!go.awaitsReplicas() || replies.stream().noneMatch(PartReply::needsReplicas)) {
            answer(replies, followUps);
        } else {
            awaitReplicas(settleAheadOfReplicas(replies, followUps), go);
        }
    }

    /** Settles the parts that need not wait with the others, and returns those others. */
    List<PartReply> settleAheadOfReplicas(List<PartReply> replies, Executor followUps) {
        return replies;
    }

    private void awaitReplicas(List<PartReply> replies, Clearance.Go go) {
        CompletableFuture<Boolean> confirmed = clearance.awaitReplicas(go);
        boolean tooLate;
        synchronized (this) {
            attemptEnded(true);
            latestFailure = UNCONFIRMED;
            confirmation = confirmed;
            tooLate = state == CallState.ENDED;
        }
        if (tooLate) {
            confirmed.cancel(false);
        }
        Executor followUps = executorAfter(confirmed);
        Futures.when(
                confirmed,
                sameProcess -> {
                    if (sameProcess) {
                        answer(replies, followUps);
                    } else if (batch.effect == Route.Effect.NEVER_RESENT) {
                        giveUp(UNCONFIRMED, followUps);
                    } else {
                        retry();
                    }
                },
                failure -> {
                    giveUp(AttemptFailure.of(failure), followUps);
                    // Its callers have failed, so whatever the reply has taken for them is given back.
                    for (PartReply reply : replies) {
                        if (reply instanceof PartReply.Answered answered
                                && reply.section().part().first.givesBack()) {
                            answered.deliver();
                        }
                    }
                });
    }

    private void answer(List<PartReply> replies, Executor followUps) {
        try {
            for (PartReply reply : replies) {
                settle(reply, followUps);
            }
        } catch (RuntimeException e) {
            malformed(e, followUps);
            return;
        }
        // The calls that are left were not in this copy.
        attemptEnded(false);
        end(null, true, followUps);
    }

    void settle(PartReply reply, Executor followUps) {
        PartReply.Answered answered = (PartReply.Answered) reply;
        if (all.proof.linkDelay.isShorterThanWaking(reply.section().calls().size()) && !hasAwaitedReplicas()) {
            answered.deliverMakingWay(followUps);
        } else {
            answered.deliver();
        }
    }

    private synchronized boolean hasAwaitedReplicas() {
        return confirmation != null;
    }

    private void malformed(RuntimeException cause, Executor followUps) {
        attemptEnded(true);
        giveUp(
                AttemptFailure.of(new IllegalStateException("the backend gave a malformed reply: " + cause, cause)),
                followUps);
    }

    /** The script did nothing, because the copy came after its deadline or before its stamp. */
    void didNothing(Copy sent, Reply reply, long now, Executor followUps) {
        long serverMicros = reply.micros();
        long trueStamp = sent.trueStamp(serverMicros, now);
        boolean hopeless;
        synchronized (this) {
            attemptEnded(all.sender.mayResend() && trueStamp < sent.lastDeadline());
            hopeless = mustRepeatItsCopy() && serverMicros >= sent.keepUntil();
            if (mustRepeatItsCopy() && !hopeless) {
                copy = sent.restamped(trueStamp);
                state = serverMicros < sent.lastDeadline() ? state : state.afterProofThatNoneRan();
            }
        }
        if (hopeless) {
            giveUp(RECEIPT_GONE, followUps);
        } else {
            retry();
        }
    }

    private void failed(AttemptFailure cause, Program script, Executor followUps) {
        boolean reload;
        synchronized (this) {
            attemptEnded(cause.mayHaveRun(all.sender.mayResend(), batch.effect == Route.Effect.WITH_RECEIPT));
            reload = !sendsSource && cause.code().equals("NOSCRIPT");
            if (reload) {
                sendsSource = true;
            }
        }
        note(cause);
        if (reload) {
            all.reportScriptReloaded(script);
            attempt();
        } else if (cause.isTransient()
                && !(batch.effect == Route.Effect.NEVER_RESENT && cause.mayHaveRun(false, false))) {
            retry();
        } else {
            failedForGood(cause, script, followUps);
        }
    }

    /** The same script would fail in the same way again. */
    void failedForGood(AttemptFailure cause, Program script, Executor followUps) {
        giveUp(cause, followUps);
    }

    synchronized void attemptEnded(boolean copyMayHaveRun) {
        state = state.afterAttempt(copyMayHaveRun);
    }

    /** The attempt has shown that no copy has run, and that none will. */
    synchronized void attemptEndedAndNoneRan() {
        state = state.afterAttempt(all.sender.mayResend()).afterProofThatNoneRan();
    }

    private void note(AttemptFailure cause) {
        synchronized (this) {
            latestFailure = latestFailure.followedBy(cause);
        }
        if (cause.isOutage()) {
            traffic.outage().suspect(cause);
        }
    }

    /** The first retry goes at once, since a connection that was lost is usually back. */
    void retry() {
        int earlier;
        synchronized (this) {
            if (state == CallState.ENDED) {
                return;
            }
            earlier = retries++;
        }
        if (isPrimaryDown()) {
            traffic.outage().whenOver(nextAttempt);
        } else if (earlier == 0) {
            attempt();
        } else {
            long longest = MILLISECONDS.toNanos(Math.min(LONGEST_RETRY_PAUSE_MILLIS, 2L << Math.min(earlier, 6)));
            realTime.after(longest / 2 + timing.randomBelow(longest / 2), nextAttempt);
        }
    }

    /** Fails the calls whose timeouts have passed, and ends the exchange with the last of them. */
    private void expire() {
        long now = realTime.now();
        if (now >= batch.lastDeadline) {
            abort();
            return;
        }
        CallFailure failure;
        synchronized (this) {
            if (state == CallState.ENDED) {
                return;
            }
            failure = failure(null);
            timeout = realTime.at(batch.nextDeadline(now), this::expire);
        }
        batch.failThoseDueBy(now, failure);
    }

    /** With no cause, the calls timed out, were withdrawn, or the client closed. */
    private CallFailure failure(@Nullable AttemptFailure cause) {
        boolean mayHaveHappened = batch.effect != Route.Effect.READ && state.mayHaveRun();
        return cause == null ? all.unanswered(mayHaveHappened, latestFailure) : all.hopeless(mayHaveHappened, cause);
    }

    private void giveUp(@Nullable AttemptFailure cause, Executor followUps) {
        end(cause, false, followUps);
    }

    /** Fails the calls that have no answer, and makes way for the next batch. Every call has ended when this returns. */
    private void end(@Nullable AttemptFailure cause, boolean succeeded, Executor followUps) {
        CallState before;
        CallFailure failure;
        CompletableFuture<Boolean> unneeded;
        synchronized (this) {
            before = state;
            failure = finalFailure == null ? failure(cause) : finalFailure;
            finalFailure = failure;
            state = CallState.ENDED;
            unneeded = confirmation;
            if (timeout != null) {
                timeout.cancel();
            }
        }
        if (before.awaitsBackend()) {
            traffic.outage().suspect(SILENCE);
        }
        batch.failThoseDueBy(Long.MAX_VALUE, failure);
        if (before == CallState.ENDED) {
            return;
        }
        if (!succeeded) {
            traffic.window().forget(this);
            traffic.outage().forget(nextAttempt);
        }
        if (unneeded != null && !unneeded.isDone()) {
            unneeded.cancel(false);
        }
        reportFirstOutcome(followUps);
        long nanos = age();
        for (Part part : batch.parts()) {
            all.ended(part, nanos, succeeded ? null : failure, followUps);
        }
        all.remove(this);
    }

    private void reportFirstOutcome(Executor followUps) {
        Consumer<Executor> action = onFirstOutcome.getAndSet(null);
        if (action != null) {
            action.accept(followUps);
        }
    }
}
