package dev.baton.spi.internal;

import dev.baton.spi.Backend;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** A {@link Backend} whose server runs in this process, on a clock that can be moved. Leases and waits follow it. */
public interface SimulatedTime {
    /** Reads the clock, in place of {@link System#nanoTime}. */
    long nanoTime();

    /**
     * Lets the clock run one client's timers, until the backend is closed.
     *
     * @param runDueTimers runs those that are due, and returns the nanoseconds until the next
     * @param onMoved is told when the clock follows real time again, since the next timer is then nearer than it was
     */
    void drive(LongSupplier runDueTimers, Runnable onMoved);

    /** Notes that a client is about to give a callback or a handler to an executor. */
    WatchedTask newTask(WatchedTask.Kind kind, Executor executor);

    /**
     * Moves the server and all its clients forward, running each timer at its time on the way. It waits for no task,
     * since the TCK's rules hold those up on purpose.
     */
    void advance(Duration time);

    /** Sets the server's wall clock forward or back, while no time passes for its clients. */
    void shiftServerClock(Duration shift);
}
