package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Programs that ask for four locks at the same moment, and release them so, which has their calls combined across objects. */
final class SeveralLocksWorkload implements Workload {
    /** Every lock's bounds allow for at least so many. */
    private static final int PROGRAMS = 2;

    private final Simulation run;
    private final List<LockWorkload> locks;

    SeveralLocksWorkload(Simulation run) {
        this.run = run;
        locks = Stream.of("north", "east", "south", "west")
                .map(name -> new LockWorkload(run, LockKind.mutex(name)))
                .toList();
    }

    @Override
    public void start() {
        run.startPrograms(PROGRAMS, SECOND / 2, this::acquireAll);
        locks.forEach(LockWorkload::watchProgress);
    }

    @Override
    public void finish() {
        locks.forEach(LockWorkload::finish);
    }

    private void acquireAll(ClientProcess client, Runnable next) {
        AtomicInteger busy = new AtomicInteger(locks.size());
        for (LockWorkload lock : locks) {
            lock.acquire(client, () -> {
                if (busy.decrementAndGet() == 0) {
                    next.run();
                }
            });
        }
        client.after(run.chance.upTo(SECOND), () -> locks.forEach(lock -> lock.releaseLeasesOf(client)));
    }
}
