package dev.baton.core.call;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.partitioningBy;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.lua.Program;
import dev.baton.lua.Script;
import java.util.List;
import java.util.Map;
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
 * <p>A part leaves a combined batch, and goes alone, if the script has left it out or {@link ProofClearance} says so.
 *
 * <p>The monitor guards the state, and is never held while a backend or a call's future is used.
 */
final class Exchange implements SendWindow.Occupant {
    static final AttemptFailure SILENCE = AttemptFailure.delayed("the server has not answered");
    private static final AttemptFailure UNCONFIRMED =
            AttemptFailure.delayed("the primary has done it, and its replicas have not confirmed it");
    private static final AttemptFailure SLOW_LINK =
            AttemptFailure.delayed("the link to the server is too busy to carry it within its timeout");
    private static final AttemptFailure RECEIPT_GONE =
            AttemptFailure.delayed("the server's clock is past the end of the call's receipt");

    private static final long LONGEST_RETRY_PAUSE_MILLIS = 100;

    private final Exchanges all;
    private final Timing timing;
    private final Timers realTime;
    private final Batch batch;
    private final AtomicReference<@Nullable Consumer<Executor>> onFirstOutcome;
    private final Traffic traffic;
    private final Clearance clearance;
    private final ProofClearance proofClearance;
    private final PartOutcomes outcomes;
    private final Runnable nextAttempt = this::attempt;

    private final long arrival;
    private final long began;

    private CallState state;
    private @Nullable Copy copy;
    private Timers.@Nullable Timer timeout;
    private AttemptFailure latestFailure = SILENCE;
    private @Nullable CompletableFuture<Boolean> confirmation;
    private @Nullable CallFailure finalFailure;
    private boolean sendsSource;
    private int retries;

    Exchange(
            Exchanges all,
            Batch batch,
            CallState state,
            Traffic traffic,
            Clearance clearance,
            long arrival,
            Consumer<Executor> onFirstOutcome) {
        this.all = all;
        this.batch = batch;
        this.traffic = traffic;
        this.clearance = clearance;
        this.arrival = arrival;
        this.state = state;
        this.onFirstOutcome = new AtomicReference<>(onFirstOutcome);
        timing = all.timing;
        realTime = timing.realTime();
        began = realTime.now();
        proofClearance = new ProofClearance(all.proof);
        outcomes = new PartOutcomes(all, this, batch);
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

    /** Fails the calls, because the client has closed. */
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
        if (!(verdict instanceof Clearance.Go go)) {
            traffic.window().leave(this, realTime);
            hold((Clearance.Hold) verdict);
        } else if (batch.isCombined) {
            sendCombined(go);
        } else {
            send(go, null, false);
        }
    }

    private void hold(Clearance.Hold hold) {
        boolean unwanted;
        synchronized (this) {
            latestFailure = hold.reason();
            unwanted = state == CallState.ENDED || (state == CallState.NOT_RUN && batch.isUnwanted());
        }
        if (unwanted) {
            giveUp(null, realTime);
        } else {
            afterCheck(hold.until(), nextAttempt);
        }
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

    private void sendCombined(Clearance.Go go) {
        ProofClearance.Verdict verdict = proofClearance.ask(mustRepeatItsCopy());
        if (verdict instanceof ProofClearance.Go combined) {
            send(go, combined.proof(), combined.seals());
            return;
        }
        traffic.window().leave(this, realTime);
        if (verdict instanceof ProofClearance.Hold hold) {
            afterCheck(hold.until(), nextAttempt);
        } else {
            boolean mayHaveRun = mayHaveRun();
            batch.parts().forEach(part -> outcomes.sendAlone(part, mayHaveRun));
            giveUp(null, realTime);
        }
    }

    /** A combined batch names its {@code proof}. If it {@code seals}, {@code keyspace/seal} is sent in its place. */
    private void send(Clearance.Go go, KeyspaceProof.@Nullable Proof proof, boolean seals) {
        if (batch.bytes >= LinkSpeed.LARGE) {
            refuseWhatWouldArriveLate();
        }
        Copy next;
        boolean withSource;
        synchronized (this) {
            next = state == CallState.ENDED ? null : mustRepeatItsCopy() ? copy : all.copies.build(batch);
            copy = next;
            state = next == null ? state : state.afterSending();
            withSource = sendsSource;
        }
        if (next == null) {
            traffic.window().leave(this, realTime);
            giveUp(null, realTime);
            return;
        }
        Program script = seals ? Script.KEYSPACE_SEAL : batch.script;
        // While a batch of releases found its script missing, the acquires behind it would overtake it.
        withSource |= proof != null && proof.sentScripts().add(script) && !all.sender.usesFunctions();
        Request request = seals ? next.toSeal(batch) : next.request();
        long sent = timing.now();
        CompletableFuture<List<Object>> reply = all.sender.run(
                script,
                withSource,
                request.keys(),
                request.args(
                        next.stamp(),
                        go.expectations(),
                        next.deadline(),
                        next.keepUntil(),
                        proof == null ? null : proof.text()));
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

    private synchronized boolean mustRepeatItsCopy() {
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
            } else if (reply.status == Reply.NOT_PROVEN || reply.status == Reply.SEALED) {
                notCombined(reply.status == Reply.SEALED);
            } else {
                refused(sent, reply.micros(), now, followUps);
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
        } else if (batch.effect == Route.Effect.WITH_RECEIPT) {
            // After a failover the whole copy is sent again, so no part of it is settled before.
            awaitReplicas(replies, go);
        } else {
            Map<Boolean, List<PartReply>> waits = replies.stream().collect(partitioningBy(PartReply::needsReplicas));
            requireNonNull(waits.get(false)).forEach(reply -> outcomes.settleEarly(reply, followUps));
            awaitReplicas(requireNonNull(waits.get(true)), go);
        }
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
                outcomes.settle(reply, followUps);
            }
        } catch (RuntimeException e) {
            malformed(e, followUps);
            return;
        }
        // The calls that are left were not in this copy.
        attemptEnded(false);
        end(null, true, followUps);
    }

    /** Returns whether the part was still this exchange's to end. */
    synchronized boolean remove(Part part) {
        return state != CallState.ENDED && batch.remove(part);
    }

    private synchronized boolean mayHaveRun() {
        return state.mayHaveRun();
    }

    /** Returns whether a copy before the latest may have run. */
    synchronized boolean wasInDoubt() {
        return state != CallState.SENT;
    }

    /** A combined batch did nothing, because its server lacks the proof or because it is sealed. */
    private void notCombined(boolean isSealed) {
        synchronized (this) {
            attemptEnded(all.sender.mayResend());
            state = isSealed ? state.afterProofThatNoneRan() : state;
        }
        if (!isSealed) {
            proofClearance.refute();
        }
        retry();
    }

    private void malformed(RuntimeException cause, Executor followUps) {
        attemptEnded(true);
        giveUp(
                AttemptFailure.of(new IllegalStateException("the backend gave a malformed reply: " + cause, cause)),
                followUps);
    }

    /** The script did nothing, because the copy came after its deadline or before its stamp. */
    private void refused(Copy sent, long serverMicros, long now, Executor followUps) {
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
            sendsSource |= reload;
        }
        note(cause);
        if (reload) {
            all.reportScriptReloaded(script);
            attempt();
        } else if (cause.isTransient()
                && !(batch.effect == Route.Effect.NEVER_RESENT && cause.mayHaveRun(false, false))) {
            retry();
        } else if (batch.isCombined && script.equals(batch.script)) {
            // An ACL that denies one key refuses the whole script. Alone, only that part will fail.
            all.proof.refuse(cause);
            retry();
        } else {
            giveUp(cause, followUps);
        }
    }

    private synchronized void attemptEnded(boolean copyMayHaveRun) {
        state = state.afterAttempt(copyMayHaveRun);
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
    private void retry() {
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
            giveUp(null, realTime);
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
