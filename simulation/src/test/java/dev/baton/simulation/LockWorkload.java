package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Programs that try, wait for, give up on, hold, pass on, drop and release a lock of some kind. */
final class LockWorkload implements Workload {
    private static final long LONGEST_HOLD = 4 * SECOND;

    private final Simulation run;
    private final Chance chance;
    private final LockKind kind;
    private final LockChecks checks;
    private final long term;
    private final LeaseOptions options;
    private final int programs;

    /** Whether there is only ever a holder and one rival. In a crowd, some other caller excuses most refusals. */
    private final boolean inPairs;

    /** Whether faults aim at those who have just been granted the lock, or else at those who have just joined its line. */
    private final boolean troublesHolders;

    private final List<Holder> holders = new ArrayList<>();

    LockWorkload(Simulation run, LockKind kind) {
        this.run = run;
        this.kind = kind;
        chance = run.chance;
        checks = new LockChecks(run, kind);
        term = chance.percent(3)
                ? 30 * SECOND
                : chance.oneOf(List.of(3 * SECOND / 2, 3 * SECOND, 9 * SECOND, 9 * SECOND));
        run.longestTerm = Math.max(run.longestTerm, term);
        Duration time = Duration.ofNanos(term);
        options = chance.percent(85) ? LeaseOptions.renewing(time) : LeaseOptions.fixedTerm(time);
        inPairs = chance.percent(40);
        troublesHolders = chance.percent(50);
        programs = inPairs ? 2 : chance.between(2, 5);
    }

    @Override
    public void start() {
        run.trace.add(() -> kind.whole().label() + " has a " + options);
        if (inPairs) {
            run.startPrograms(1, SECOND / 10, this::acquireWithRival);
        } else {
            run.startPrograms(programs, chance.oneOf(List.of(SECOND / 2, 2 * SECOND)), this::acquire);
        }
        watchProgress();
    }

    @Override
    public void finish() {
        // The last pair's rival may have yet to ask.
        run.runUntil(run.programsEnd + 2 * Bounds.LATENCY);
        long eachTurn = Bounds.WAKE_UP + term + orphansLast();
        run.runUntil(
                checks::haveAllEnded,
                run.now() + run.longestCallTimeout() + programs * eachTurn,
                () -> "The lock's callers are not all served");
        DistributedLock.Async lock = handle(run.survivor(), kind.whole());
        long wait = orphansLast();
        Optional<Lease> lease = wait == 0
                ? run.calls.await("tryAcquire", lock.tryAcquire())
                : run.calls.await("tryAcquireWithin", wait, lock.tryAcquireWithin(Duration.ofNanos(wait)));
        run.check(lease.isPresent(), () -> "A free lock was refused after the faults");
        checks.granted(checks.begin(run.survivor(), kind.whole()), kind.whole(), lease.get());
        run.check(run.calls.await("release", lease.get().async().release()), () -> "A new lease was lost");
        LockStatus status = run.calls.await("inspect", lock.inspect());
        run.check(status.holders().isEmpty() && status.waiters() == 0, () -> "The lock is not left empty: " + status);
    }

    private long orphansLast() {
        return run.orphansLast(term, programs) * kind.whole().names().size();
    }

    void watchProgress() {
        checks.requireProgress(Bounds.WAKE_UP * kind.whole().names().size() + orphansLast());
        run.scheduler.after(SECOND / 4, this::watchProgress);
    }

    private DistributedLock.Async handle(ClientProcess client, LockKind.Share share) {
        return share.handle().apply(client.baton, options).async();
    }

    /** Most of these faults are nearly as long as a lease must survive. */
    private long troubleNewHolder(ClientProcess client) {
        return run.faults.delicateMoment(
                client, chance.percent(70) ? term / 3 - chance.upTo(term / 10) : chance.upTo(term * 2));
    }

    private void acquireWithRival(ClientProcess client, Runnable next) {
        ClientProcess rival = chance.oneOf(run.clients.subList(1, run.clients.size()));
        AtomicInteger busy = new AtomicInteger(2);
        Runnable done = () -> {
            if (busy.decrementAndGet() == 0) {
                next.run();
            }
        };
        acquire(client, 0, done);
        rival.after(Bounds.LATENCY, () -> acquire(rival, 1 + chance.upTo(SECOND / 2), done));
    }

    void releaseLeasesOf(ClientProcess client) {
        holders.stream().filter(holder -> holder.client.equals(client)).toList().forEach(Holder::release);
    }

    void acquire(ClientProcess client, Runnable next) {
        long wait = chance.oneOf(
                List.of(0L, chance.upTo(SECOND / 2), chance.upTo(3 * SECOND), chance.percent(50) ? Calls.ENDLESS : 0));
        acquire(client, wait, next);
    }

    private void acquire(ClientProcess client, long wait, Runnable next) {
        LockKind.Share share = chance.oneOf(kind.shares());
        DistributedLock.Async lock = handle(client, share);
        LockChecks.Turn turn = checks.begin(client, share);
        CompletableFuture<Optional<Lease>> future =
                wait == 0 ? lock.tryAcquire() : lock.tryAcquireWithin(Duration.ofNanos(wait));
        // The wait for each name begins with a call of its own, and the last ends with another look.
        long allowed = wait == 0 ? 0 : wait + (share.names().size() - 1) * client.callTimeout + client.callTimeout / 5;
        run.calls.makeWaiting(
                client, "acquire " + share.label() + " within " + wait / MILLISECOND + " ms", allowed, future, call -> {
                    if (!call.isAnswered()) {
                        turn.endWithin(Bounds.SLACK);
                        next.run();
                    } else if (call.answer.isPresent()) {
                        checks.granted(turn, share, call.answer.get());
                        boolean hasWaited = call.end - call.start > 2 * Bounds.LATENCY;
                        new Holder(turn, share, call.answer.get(), next)
                                .hold(hasWaited && troublesHolders ? troubleNewHolder(client) : 0);
                    } else {
                        checks.refused(turn);
                        if (wait > 0 && (inPairs || chance.percent(50))) {
                            // A release must not find the waiter that has just given up.
                            holders.forEach(holder -> holder.client.after(0, holder::release));
                        }
                        next.run();
                    }
                });
        if (wait > 0 && !troublesHolders) {
            client.after(2 * Bounds.LATENCY, () -> run.faults.delicateMoment(client, run.faults.end - run.now()));
        }
        if (chance.percent(10)) {
            client.after(
                    chance.percent(50) ? chance.upTo(Bounds.LATENCY) : chance.upTo(SECOND), () -> future.cancel(false));
        }
    }

    /** A caller that has a lease. */
    private final class Holder {
        private final LockChecks.Turn turn;
        private final ClientProcess client;
        private final LockKind.Share share;
        private final Lease lease;
        private final Runnable next;
        private boolean dropped;

        Holder(LockChecks.Turn turn, LockKind.Share share, Lease lease, Runnable next) {
            this.turn = turn;
            this.share = share;
            this.lease = lease;
            this.next = next;
            client = turn.client;
        }

        void hold(long atLeast) {
            holders.add(this);
            lease.onLost(this::lost);
            long time = chance.oneOf(
                    List.of(chance.upTo(50 * MILLISECOND), chance.upTo(SECOND / 2), chance.upTo(LONGEST_HOLD)));
            client.after(Math.min(atLeast + time, Math.max(0, run.faults.recoveredAt() - run.now())), () -> {
                switch (run.now() < run.programsEnd ? chance.between(0, 15) : -1) {
                    case 0 -> drop();
                    case 1 -> extend();
                    case 2 -> export();
                    case 3, 4, 5 -> downgrade();
                    default -> release();
                }
            });
        }

        void release() {
            if (holders.remove(this)) {
                run.calls.make(client, "release " + share.label(), lease.async().release(), call -> {
                    turn.endWithin(Boolean.TRUE.equals(call.answer) ? 0 : Bounds.SLACK);
                    if (run.now() < run.programsEnd && chance.percent(inPairs ? 50 : 30)) {
                        acquire(client, 0, next);
                    } else {
                        next.run();
                    }
                });
            }
        }

        private void lost() {
            run.trace.add(() -> client + " has lost its lease on " + share.label());
            run.trace.require(
                    dropped
                            || checks.mayBeForgotten(turn)
                            || !options.renews()
                            || run.faults.lengthOfTrouble(client, run.now() - 3 * term / 2) >= term / 3,
                    () -> "A lease was lost, though " + client + " was cut off for less than a third of its term");
        }

        private void drop() {
            if (holders.remove(this)) {
                dropped = true;
                client.collect(lease);
                turn.endWithin(term + Bounds.SLACK + client.callTimeout);
                next.run();
            }
        }

        private void extend() {
            if (holders.contains(this)) {
                run.calls.make(client, "extend", lease.async().extend(Duration.ofNanos(term)), call -> release());
            }
        }

        private void export() {
            if (!holders.remove(this)) {
                return;
            }
            run.calls.make(client, "export " + share.label(), lease.async().export(), call -> {
                if (!call.isAnswered()) {
                    holders.add(this);
                    release();
                    return;
                }
                ClientProcess importer = chance.oneOf(run.clients);
                turn.client = importer;
                importer.after(
                        chance.mostlyShort(term / 4),
                        () -> run.calls.make(
                                importer,
                                "importLease",
                                importer.baton.async().importLease(call.answer),
                                imported ->
                                        takeOver(imported.isAnswered() ? imported.answer.orElse(null) : null, share)));
            });
        }

        private void downgrade() {
            if (!share.equals(LockKind.WRITE)) {
                release();
            } else if (holders.remove(this)) {
                DistributedReadWriteLock lock = client.baton.readWriteLock(LockKind.READ_WRITE_NAME, options);
                run.calls.make(
                        client,
                        "downgrade",
                        lock.async().downgrade(lease),
                        call -> takeOver(call.answer, LockKind.READ));
            }
        }

        /** If there is no successor, the lease may be left to run out. */
        private void takeOver(@Nullable Lease successor, LockKind.Share successorsShare) {
            if (successor == null) {
                run.trace.require(
                        !options.renews() || checks.wasDisturbed(turn),
                        () -> "A lease on " + share.label() + " could not be imported or downgraded, with no cause");
                turn.endWithin(term + Bounds.SLACK + client.callTimeout);
                next.run();
            } else {
                checks.replaced(turn, lease, successorsShare, successor);
                new Holder(turn, successorsShare, successor, next).hold(0);
            }
        }
    }
}
