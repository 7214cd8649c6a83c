package dev.baton.core.call;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.ConfigurationException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.primary.PrimaryState;
import dev.baton.core.watch.PrimaryWatch;
import dev.baton.core.watch.PrimaryWatches;
import dev.baton.core.watch.ReplicaBarrier;
import dev.baton.lock.ReplicationException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for each attempt of one {@link Exchange}, whether it may go to its primary, and on what terms. Reads and
 * releases are never held. A write is held, unsent, while the primary could not keep it safe.
 */
final class Clearance {
    /** See {@code include/envelope.lua}. */
    private static final String PAUSED = " paused";

    /** See {@code include/envelope.lua}. */
    private static final String UNLESS_BEFORE = "/";

    /** See {@code include/envelope.lua}. */
    private static final String ON_NODE = "@";

    sealed interface Verdict {}

    /**
     * The attempt may be sent.
     *
     * @param expectations what the script verifies before it does anything
     * @param state the primary as the client sees it, if a script can verify that
     * @param awaitsReplicas whether its reply counts only once the replicas have its writes
     */
    record Go(
            String expectations,
            @Nullable PrimaryWatch watch,
            @Nullable PrimaryState state,
            boolean awaitsReplicas) implements Verdict {}

    /** It is to be asked about again when {@code until} completes. If that fails, so has the attempt. */
    record Hold(AttemptFailure reason, CompletableFuture<?> until) implements Verdict {}

    private static final Go UNCONDITIONALLY = new Go("", null, null, false);
    private static final AttemptFailure UNCHECKED = AttemptFailure.delayed("the server has not answered");
    private static final AttemptFailure STARTUP_GRACE = AttemptFailure.delayed(
            "the server has just started, and its earlier clients get 2 s to report what it has lost");

    private final PrimaryWatches watches;
    private final Timers timers;
    private final Timers realTime;
    private final Call<?> call;

    /** The primary that was found to have the key, where the client's guess was wrong. */
    private volatile @Nullable PrimaryWatch located;

    /** What a script has just found to be untrue. */
    private volatile @Nullable Go refuted;

    private volatile boolean verifiesSettings;
    private volatile boolean hasBeenSent;

    /** {@code call} stands for the whole batch. */
    Clearance(PrimaryWatches watches, Timing timing, Call<?> call) {
        this.watches = watches;
        this.call = call;
        timers = timing.timers();
        realTime = timing.realTime();
    }

    Verdict ask() {
        PrimaryWatch watch = located == null ? watches.of(call.slot) : located;
        Route.Effect effect = call.route.effect();
        boolean isHeld = effect != Route.Effect.READ && effect != Route.Effect.RELEASE;
        // The doubt is read first: once it is gone, the state that ended it is in place.
        boolean inDoubt = watch == null || watch.isInDoubt();
        PrimaryState state = watch == null ? null : watch.state();
        if (watch == null || state == null || inDoubt) {
            if (!isHeld) {
                return call.needsHistory ? new Go(PAUSED, null, null, false) : UNCONDITIONALLY;
            }
            return watch == null ? locate() : new Hold(UNCHECKED, watch.checkNow());
        }
        if (state.refusal().isPresent() && !effect.isUpkeep()) {
            return refuse("the server is unsafe: " + state.refusal().get());
        }
        if (isRefutedAgain(state)) {
            return locate();
        }
        Verdict hold = isHeld ? hold(watch, state) : null;
        return hold == null ? go(watch, state, isHeld) : hold;
    }

    /** Learns from the reply of a script that has found the server to be as expected, if it looked. */
    void observeClock(Go go, Reply reply, long sent, long received) {
        if (go.watch != null
                && go.state != null
                && !go.expectations.isEmpty()
                && call.route.effect() != Route.Effect.RELEASE) {
            go.watch.observeClock(reply.micros(), sent, received);
            if (!go.expectations.startsWith(UNLESS_BEFORE)) {
                go.watch.proof.observe(go.state.facts().runId(), reply.micros(), sent);
            }
        }
    }

    /** Its answer is that of {@link ReplicaBarrier#confirm}. It fails if the call's own time for replicas runs out. */
    CompletableFuture<Boolean> awaitReplicas(Go go) {
        CompletableFuture<Boolean> confirmed = requireNonNull(go.watch)
                .barrier
                .confirm(requireNonNull(go.state).facts().runId(), call.replicas);
        if (call.replicas > 0) {
            int needed = Math.max(call.replicas, go.state.replicasToWaitFor());
            Timers.Timer timeout = realTime.after(
                    call.replicaTimeout.toNanos(),
                    () -> confirmed.completeExceptionally(new ReplicationException("The grant or extension of "
                            + call.route + " does not count: fewer than " + needed + " replicas acknowledged it within "
                            + call.replicaTimeout.toMillis() + " ms")));
            Futures.when(confirmed, timeout::cancel);
        }
        return confirmed;
    }

    /** A script has found the server to be other than expected. The future completes once that has been looked into. */
    CompletableFuture<?> refute(Go go) {
        refuted = go;
        verifiesSettings = true;
        return go.watch == null ? CompletableFuture.completedFuture(true) : go.watch.doubt();
    }

    private @Nullable Verdict hold(PrimaryWatch watch, PrimaryState state) {
        if ((call.replicas > 0 || state.replicasToWaitFor() > 0) && !state.isVerifiable()) {
            return refuse("waiting for replicas needs INFO in scripts, which the server does not allow");
        } else if (call.waitsOutStartup && state.startupGraceLeft(timers.now()) > 0) {
            watch.checkWithin(state.startupGraceLeft(timers.now()));
            return new Hold(STARTUP_GRACE, watch.nextCheck());
        } else if (call.waitsOutPause && state.pauseLeft(timers.now()) > 0) {
            return new Hold(
                    AttemptFailure.delayed("the server may have forgotten leases, so none changes hands for now"),
                    watch.nextCheck());
        } else if (call.replicas == 0 && call.route.effect() != Route.Effect.RENEWAL && state.lacksReplicas()) {
            return new Hold(
                    AttemptFailure.delayed("only " + state.facts().replicasInSync() + " of the primary's "
                            + state.replicasToWaitFor() + " replicas are in sync"),
                    watch.nextCheck());
        }
        return null;
    }

    private Go go(PrimaryWatch watch, PrimaryState state, boolean isWrite) {
        boolean awaitsReplicas = isWrite && (call.replicas > 0 || state.replicasToWaitFor() > 0);
        boolean withSettings = isWrite && (verifiesSettings || watch.takeTurnToVerifySettings());
        // This attempt may never run, as when its script is not loaded, and then the next has its turn.
        verifiesSettings = withSettings;
        if (!withSettings && !(call.needsHistory && state.guardsRestarts())) {
            if (!isWrite || !(awaitsReplicas || watches.wrongGuessMatters())) {
                return UNCONDITIONALLY;
            } else if (awaitsReplicas && watches.hasOneShard()) {
                // No other process can have run it, if this one still has its replicas when the barrier asks.
                return new Go("", watch, state, true);
            }
        }
        String expectations = exemption(watch, state, withSettings) + state.expectations(withSettings);
        hasBeenSent = true;
        boolean paused = call.needsHistory && state.pauseLeft(timers.now()) > 0;
        return new Go(
                paused ? expectations + PAUSED : expectations,
                watch,
                state.isVerifiable() ? state : null,
                awaitsReplicas);
    }

    /** Returns the words that spare a first attempt the check of the process, if another call has just made it. */
    private String exemption(PrimaryWatch watch, PrimaryState state, boolean withSettings) {
        // A release does not say what it has found, so it can renew nothing.
        boolean renews = call.route.effect() != Route.Effect.RELEASE && watch.proof.takeTurnToRenew(timers.now());
        OptionalLong until = watch.proof.holdsUntil(state.facts().runId(), timers.now());
        if (hasBeenSent || withSettings || renews || until.isEmpty()) {
            return "";
        }
        Optional<String> node = state.facts().nodeId();
        if (node.isPresent()) {
            return UNLESS_BEFORE + until.getAsLong() + ON_NODE + node.get();
        }
        return watches.hasOneShard() ? UNLESS_BEFORE + until.getAsLong() : "";
    }

    /** If a check has found nothing new, the script ran on another primary than the one that was checked. */
    private boolean isRefutedAgain(PrimaryState state) {
        Go last = refuted;
        refuted = null;
        return last != null
                && last.state != null
                && last.state.expectations(true).equals(state.expectations(true));
    }

    private Hold locate() {
        return new Hold(UNCHECKED, watches.locate(call.route.keys().get(0)).thenAccept(watch -> located = watch));
    }

    private static Hold refuse(String why) {
        ConfigurationException refusal = new ConfigurationException(why);
        return new Hold(AttemptFailure.of(refusal), failedFuture(refusal));
    }
}
