package dev.baton.core.call;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Admission;
import dev.baton.core.common.Admissions;
import dev.baton.core.common.AttemptFailure;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.common.Settings;
import dev.baton.core.common.Slots;
import dev.baton.core.watch.PrimaryWatches;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * One client's way to the server, shared by all families.
 *
 * <p>An application's {@link Call} is admitted here, or refused at once. The {@link Combiner} gathers it with others on
 * its route, the {@link ObjectCombiner} may join those with calls on other objects, and an {@link Exchange} carries that
 * batch to the backend. Nothing on the way blocks, and no monitor is held while calling out.
 *
 * <p>Baton's own calls, such as a renewal or a waiter's poll, serve something that has been admitted already. They are
 * <em>sent</em>, where an application's are <em>submitted</em>.
 */
public final class CallPath {
    private static final int BACKLOG = 100;
    private static final long LATE = MILLISECONDS.toNanos(50);

    private final Timing timing;
    private final Admissions admissions;
    private final PrimaryWatches watches;
    private final ClockProbe probe;
    private final TrafficByPrimary traffic;
    private final Exchanges exchanges;
    private final ObjectCombiner objects;
    private final Combiner combiner;

    public CallPath(
            Sender sender,
            PrimaryWatches watches,
            CallKeys keys,
            Ids ids,
            Timing timing,
            Admissions admissions,
            Events events,
            Settings settings) {
        this.timing = timing;
        this.admissions = admissions;
        this.watches = watches;
        ServerClock serverClock = new ServerClock(timing.environment().wallMicros(), timing.now());
        // A write waits for the first check, so its deadline never rests on this machine's clock.
        watches.onObservation(
                (key, seen) -> serverClock.observe(Slots.of(key), seen.micros(), seen.sent(), seen.received()));
        probe = new ClockProbe(sender, serverClock, keys, timing);
        traffic = new TrafficByPrimary(admissions, timing.realTime(), watches::clusterMarkerOf, probe);
        CopyBuilder copies = new CopyBuilder(timing, serverClock, keys, ids);
        KeyspaceProof proof = new KeyspaceProof(sender, watches, keys, ids, timing, settings.combining());
        exchanges =
                new Exchanges(timing, sender, serverClock, copies, proof, traffic, watches, events, settings.server());
        objects = new ObjectCombiner(exchanges::start, proof, settings.combining(), proof.linkDelay, timing.realTime());
        // A client that is busy from its start has no quicker call than its first checks.
        watches.onObservation((key, seen) -> proof.linkDelay.observe(seen.received() - seen.sent()));
        combiner = new Combiner((calls, onEnd) -> objects.submit(new Part(calls, onEnd)));
    }

    /** Makes an application's call, together with others on its route. It counts as pending until it ends. */
    public <R> Call<R> submit(Call<R> call) {
        return admit(call) ? send(call) : call;
    }

    /** As {@link #submit}, for a script that takes one entry. */
    public <R> Call<R> submitAlone(Call<R> call) {
        return admit(call) ? sendAlone(call) : call;
    }

    /** Makes one of Baton's own calls, together with others on its route. */
    public <R> Call<R> send(Call<R> call) {
        if (begin(call)) {
            combiner.submit(call);
            if (call.operationDeadline.nanos() == call.deadline && !call.isDone()) {
                limitTimeInLane(call);
            }
        }
        return call;
    }

    /** As {@link #send}, for a script that takes one entry. It may still be combined across objects. */
    public <R> Call<R> sendAlone(Call<R> call) {
        if (begin(call)) {
            objects.submit(new Part(List.of(call), followUps -> {}));
        }
        return call;
    }

    /** Reads the clock of the server that owns some slot, in one attempt with no timeout. */
    public CompletableFuture<?> probe() {
        return probe.anyPrimary();
    }

    /** Returns whether so many calls are unanswered, or timers overdue, that a new one may be long in getting its turn. */
    public boolean isBacklogged() {
        return exchanges.count() > BACKLOG || timing.timers().areBehindBy(LATE);
    }

    /**
     * Gives the calls that are under way one call timeout to finish, and then fails those that are left and all later
     * ones. It does not wait for a primary that is down.
     *
     * @param moreMayCome whether something is under way that may yet send a call
     */
    public void close(BooleanSupplier moreMayCome) {
        long deadline = timing.realTime().now() + timing.callTimeout().toNanos();
        while (hasCallsThatMayFinish(moreMayCome) && timing.realTime().now() < deadline) {
            Uninterruptibles.sleepUninterruptibly(1, MILLISECONDS);
        }
        exchanges.stop();
    }

    private boolean hasCallsThatMayFinish(BooleanSupplier moreMayCome) {
        // Read once, or the last exchange could end in between and hide the calls that follow it.
        List<Exchange> open = exchanges.list();
        return open.isEmpty()
                ? moreMayCome.getAsBoolean() || !combiner.isIdle() || !objects.isIdle()
                : !open.stream().allMatch(Exchange::isPrimaryDown);
    }

    private boolean admit(Call<?> call) {
        Admission admission = traffic.of(call.slot).admission();
        boolean admitted = admissions.admit(call.route, admission, call.bytes, call);
        if (admitted) {
            call.onEnd.set(() -> admission.leave(call.bytes));
        }
        return admitted;
    }

    /** Starts the call's timeout. Returns false if it has failed at once, because its primary is down. */
    private boolean begin(Call<?> call) {
        long grace = call.waitsOutStartup
                ? watches.startupGraceLeft(call.route.keys().get(0))
                : 0;
        call.deadline = Math.min(
                call.operationDeadline.nanos(),
                timing.realTime().now() + grace + timing.callTimeout().toNanos());
        AttemptFailure down = call.route.effect().isUpkeep()
                ? null
                : traffic.of(call.slot).outage().known();
        if (down != null) {
            call.fail(() -> new UnavailableException(
                    exchanges.describe(call.route) + " did not happen: the server is down: " + down, down.cause()));
        }
        return down == null;
    }

    /** The exchange ahead of a call ends within a whole timeout, which is too late for a call that has less. */
    private void limitTimeInLane(Call<?> call) {
        Timers.Timer timer = timing.realTime().at(call.deadline, () -> {
            if (combiner.remove(call)) {
                call.fail(exchanges.timedOutUnsent());
            }
        });
        Futures.when(call, timer::cancel);
    }
}
