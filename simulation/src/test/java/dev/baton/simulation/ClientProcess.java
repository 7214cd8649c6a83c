package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.Baton;
import dev.baton.core.async.Environment;
import dev.baton.core.async.Timers;
import dev.baton.core.client.Client;
import dev.baton.core.common.Combining;
import dev.baton.core.common.Settings;
import dev.baton.spi.Backend;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** One application with its Baton client. All its threads are tasks on the run's scheduler. */
final class ClientProcess implements Environment {
    private static final long THREAD_DELAY = MILLISECOND / 5;

    final long callTimeout;
    final Baton baton;

    private final Scheduler scheduler;
    private final Chance chance;
    private final String name;
    private final long wallClockError;

    /** Holding the objects keeps the real garbage collector out of the run. */
    private final Map<Object, List<WeakReference<Object>>> weakReferences = new HashMap<>();

    private long pausedUntil;
    private boolean dead;
    private long connectionNumber;

    ClientProcess(Simulation run, String name, long wallClockError) {
        this.name = name;
        scheduler = run.scheduler;
        chance = run.chance;
        callTimeout = chance.oneOf(List.of(SECOND, 2 * SECOND, 5 * SECOND));
        this.wallClockError = wallClockError;
        // Its calls are few and far between, so it combines them much more readily than a real client does.
        Combining combining = new Combining(chance.percent(80), 1, MILLISECOND, Bounds.LATENCY / 2);
        Settings settings = new Settings(
                "the server",
                "baton",
                Duration.ofNanos(callTimeout),
                65_536,
                1 << 20,
                false,
                combining,
                Set.of(),
                null,
                null,
                null);
        Backend backend = new SimulatedBackend(run.network, this, chance.percent(50));
        run.trace.add(() ->
                name + " has a call timeout of " + Trace.seconds(callTimeout) + ", mayResend " + backend.mayResend());
        baton = Client.start(backend, settings, this);
    }

    /** Runs a task in this process: later if that is paused, and never if it has died. */
    void after(long nanos, Runnable task) {
        scheduler.after(nanos, () -> {
            if (scheduler.now() < pausedUntil) {
                // Threads wake in any order.
                after(pausedUntil - scheduler.now() + chance.upTo(THREAD_DELAY), task);
            } else if (!dead) {
                task.run();
            }
        });
    }

    void pauseUntil(long time) {
        pausedUntil = Math.max(pausedUntil, time);
    }

    long pausedUntil() {
        return pausedUntil;
    }

    long connectionNumber() {
        return connectionNumber;
    }

    void loseConnection() {
        connectionNumber++;
    }

    void kill() {
        dead = true;
    }

    boolean isDead() {
        return dead;
    }

    /** Has the client find that the application has dropped this object. */
    void collect(Object garbage) {
        weakReferences.get(garbage).forEach(WeakReference::clear);
    }

    @Override
    public Timers newTimers() {
        return new TimerThread().timers;
    }

    @Override
    public Threads newCallbackThreads(Timers timers) {
        return newHandlerThreads();
    }

    @Override
    public Threads newHandlerThreads() {
        return new Threads() {
            @Override
            public void execute(Runnable task) {
                after(chance.upTo(THREAD_DELAY), task);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public long wallMicros() {
        return scheduler.wallMicros() + wallClockError / 1000;
    }

    @Override
    public RandomGenerator random() {
        return chance.random();
    }

    @Override
    public String newClientId() {
        return name;
    }

    @Override
    public String processName() {
        return name;
    }

    @Override
    public WeakReference<Object> weakly(Object object) {
        WeakReference<Object> reference = new WeakReference<>(object);
        weakReferences.computeIfAbsent(object, absent -> new ArrayList<>()).add(reference);
        return reference;
    }

    @Override
    public String toString() {
        return name;
    }

    /** Sleeps until the next timer is due, or until it is woken for an earlier one. */
    private final class TimerThread {
        final Timers timers = Timers.runByCaller(scheduler::readClock, () -> sleep(0));
        private long sleeps;

        private void sleep(long nanos) {
            long number = ++sleeps;
            after(Math.min(nanos, 3600 * SECOND), () -> {
                if (number == sleeps) {
                    sleep(timers.runDue());
                }
            });
        }
    }
}
