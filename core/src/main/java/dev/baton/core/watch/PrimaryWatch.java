package dev.baton.core.watch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.ConnectionState.Problem;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.primary.Authority;
import dev.baton.core.primary.ClockSteps;
import dev.baton.core.primary.MarkerUpdate;
import dev.baton.core.primary.MarkerUpdate.Clock;
import dev.baton.core.primary.PrimaryProblems;
import dev.baton.core.primary.PrimaryState;
import dev.baton.core.primary.RecentProof;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one client's knowledge of one primary fresh. The primary is whichever server has the marker's key, so the watch
 * carries its memory through restarts and failovers.
 *
 * <p>It checks twice a second, so that an idle holder hears of a restart before newcomers are let in. Between checks,
 * calls carry what the client expects, and a script that finds otherwise does nothing. The state is then in doubt, and
 * writes wait for the next check.
 */
public final class PrimaryWatch {
    private static final long INTERVAL = MILLISECONDS.toNanos(500);
    private static final long INTERVAL_WHILE_CALLS_WAIT = MILLISECONDS.toNanos(100);

    /** Reading the settings takes the server some 30 µs, so of a busy client's calls only one in this time does. */
    private static final long SETTINGS_INTERVAL = MILLISECONDS.toNanos(50);

    /** How often a check reads a Cluster's nodes when nothing else calls for that, to find slots that are migrating. */
    private static final long CLUSTER_INTERVAL = SECONDS.toNanos(5);

    final String markerKey;
    public final ReplicaBarrier barrier;
    public final RecentProof proof = new RecentProof();

    private final PrimaryWatches all;
    private final Timers realTime;
    private final ClockSteps serverClock = new ClockSteps();
    private final ClockSteps wallClock = new ClockSteps();
    private final EventCount doubts = new EventCount();
    private final EventCount steps = new EventCount();
    private final EventCount wallSteps = new EventCount();
    private final EventCount revocations = new EventCount();

    /** Only the running check uses these two. */
    private final PrimaryProblems problems;

    private long clusterReadAt;

    private volatile @Nullable PrimaryState state;
    private volatile long checkedAt;
    private volatile long settingsSentAt;
    private volatile boolean mayWait;
    private volatile boolean retired;
    private volatile @Nullable CompletableFuture<Authority> sentinelsAnswer;

    private CompletableFuture<PrimaryState> nextCheck = new CompletableFuture<>();
    private Timers.@Nullable Timer timer;
    private boolean checking;
    private long wantedBy = Long.MAX_VALUE;

    /** Counts events, and how many of them a finished check has dealt with. */
    private static final class EventCount {
        private final AtomicLong count = new AtomicLong();
        private volatile long taken;
        private volatile long handled;

        void add() {
            count.incrementAndGet();
        }

        boolean isPending() {
            return count.get() != handled;
        }

        /** Has the running check deal with the events so far, and returns whether there are any. */
        boolean take() {
            taken = count.get();
            return taken != handled;
        }

        void commit() {
            handled = taken;
        }
    }

    PrimaryWatch(PrimaryWatches all, String markerKey) {
        this.all = all;
        this.markerKey = markerKey;
        realTime = all.timing.realTime();
        problems = new PrimaryProblems(all.timing.callTimeout());
        barrier = new ReplicaBarrier(this, all.reader, realTime);
    }

    /** Returns the state as of the last check, even if it is in doubt. */
    public @Nullable PrimaryState state() {
        return state;
    }

    public boolean isInDoubt() {
        return doubts.isPending() || steps.isPending();
    }

    boolean hasUnreportedStep() {
        return steps.isPending();
    }

    /** Returns the outcome of a check that has yet to begin, and brings it forward. */
    public synchronized CompletableFuture<PrimaryState> nextCheck() {
        checkWithin(state == null || isInDoubt() ? 0 : INTERVAL_WHILE_CALLS_WAIT);
        return nextCheck;
    }

    /** As {@link #nextCheck}, for a caller that has found no state to rely on. One may have been adopted just since. */
    public synchronized CompletableFuture<PrimaryState> checkNow() {
        checkWithin(0);
        return nextCheck;
    }

    /** As {@link #nextCheck}, after a sign that the state is out of date. Writes wait meanwhile. */
    public CompletableFuture<PrimaryState> doubt() {
        doubts.add();
        return nextCheck();
    }

    void doubtThatWritesMayWait() {
        mayWait = false;
        doubt();
    }

    /** Has all clients verify their leases, for the sake of those that no hint reaches. */
    void announceRevocation() {
        revocations.add();
        checkWithin(0);
    }

    /** Learns what the primary's clock showed between two times on {@link Timing#timers}. */
    public void observeClock(long micros, long sent, long received) {
        if (serverClock.observe(micros, sent / 1000, received / 1000)) {
            steps.add();
            checkWithin(0);
        }
    }

    /** Returns whether the call that is being sent should verify the server's settings. */
    public boolean takeTurnToVerifySettings() {
        long now = realTime.now();
        if (now - settingsSentAt < SETTINGS_INTERVAL && now - checkedAt < SECONDS.toNanos(1)) {
            return false;
        }
        settingsSentAt = now;
        return true;
    }

    /** Ends the regular checks, since the primary's marker belongs elsewhere now. */
    synchronized void retire() {
        retired = true;
        all.tracker.forgetPrimary(markerKey);
    }

    public synchronized void checkWithin(long nanos) {
        long time = realTime.now() + nanos;
        if (checking) {
            wantedBy = Math.min(wantedBy, time);
        } else if (timer == null || time < timer.time()) {
            if (timer != null) {
                timer.cancel();
            }
            timer = realTime.at(time, this::check);
        }
    }

    private void check() {
        CompletableFuture<PrimaryState> outcome;
        synchronized (this) {
            if (checking) {
                return;
            }
            checking = true;
            timer = null;
            outcome = nextCheck;
            nextCheck = new CompletableFuture<>();
        }
        doubts.take();
        PrimaryState before = state;
        long began = realTime.now();
        boolean withCluster = before == null
                || before.lacksReplicas()
                || before.refusal().isPresent()
                || problems.hasMigratingSlots()
                || began - clusterReadAt >= CLUSTER_INTERVAL;
        Futures.when(
                all.reader
                        .look(markerKey, withCluster)
                        .thenApply(this::noteMigratingSlots)
                        .thenCompose(seen -> new PrimaryCheck(
                                        all.reader,
                                        markerKey,
                                        all.accepted,
                                        observation -> memory(before, observation),
                                        authority(before, seen),
                                        !mayWait)
                                .conclude(seen)),
                after -> {
                    adopt(before, after);
                    outcome.complete(after);
                },
                failure -> {
                    report(problems.afterFailure(AttemptFailure.of(failure), began, realTime.now()));
                    endCheck(INTERVAL_WHILE_CALLS_WAIT, INTERVAL / 2);
                    outcome.completeExceptionally(failure);
                });
    }

    private Observation noteMigratingSlots(Observation seen) {
        seen.cluster().ifPresent(view -> {
            clusterReadAt = realTime.now();
            problems.observeMigrating(view.migratingSlots(), clusterReadAt);
        });
        return seen;
    }

    private synchronized void report(List<Problem> found) {
        if (!retired) {
            all.tracker.reportPrimary(markerKey, found);
        }
    }

    private MarkerUpdate.Memory memory(@Nullable PrimaryState before, Observation seen) {
        all.observed(markerKey, seen);
        observeClock(seen.micros(), seen.sent(), seen.received());
        long earlier = realTime.now() / 1000;
        if (wallClock.observe(all.timing.environment().wallMicros(), earlier, realTime.now() / 1000)) {
            wallSteps.add();
        }
        boolean hereToo = wallSteps.take();
        Clock clock = !steps.take() ? Clock.STEADY : hereToo ? Clock.STEPPED_HERE_TOO : Clock.STEPPED;
        return new MarkerUpdate.Memory(
                before == null ? null : before.marker(), clock, all.longestTermMicros(), revocations.take());
    }

    /** The sentinels may be slow or out of reach, so no check waits for them. The next one reads their answer. */
    private Authority authority(@Nullable PrimaryState before, Observation seen) {
        CompletableFuture<Authority> asked = sentinelsAnswer;
        Authority silent = new Authority.Silent();
        if (before == null
                || !before.lacksReplicas()
                || !before.facts().runId().equals(seen.facts().runId())) {
            sentinelsAnswer = null;
            return silent;
        } else if (seen.facts().isCluster()) {
            return seen.cluster()
                    .<Authority>map(view -> new Authority.Candidates(view.candidates()))
                    .orElse(silent);
        } else if (asked != null && !asked.isDone()) {
            return silent;
        }
        sentinelsAnswer = all.reader.askAuthority(markerKey);
        boolean isRecent = realTime.now() - checkedAt < 2 * INTERVAL;
        return asked != null && isRecent ? asked.join() : silent;
    }

    private void adopt(@Nullable PrimaryState before, PrimaryState after) {
        // Whoever reads the new state must find the client's memory in line with it.
        all.prepareFor(before, after);
        report(problems.afterCheck(after, realTime.now(), all.timing.now()));
        state = after;
        checkedAt = realTime.now();
        mayWait = after.refusal().isEmpty() && after.replicasToWaitFor() > 0;
        doubts.commit();
        steps.commit();
        wallSteps.commit();
        revocations.commit();
        endCheck(0, INTERVAL);
        barrier.reconsider();
        all.report(before, after);
    }

    private synchronized void endCheck(long leastPause, long interval) {
        checking = false;
        long wanted = wantedBy;
        wantedBy = Long.MAX_VALUE;
        if (wanted != Long.MAX_VALUE) {
            checkWithin(Math.max(leastPause, wanted - realTime.now()));
        } else if (!retired) {
            checkWithin(interval);
        }
    }
}
