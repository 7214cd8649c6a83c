package dev.baton.core.async;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs brief tasks at times on one monotonic clock. Tasks never block, and never run an application's code. */
public final class Timers implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Timers.class);

    private final LongSupplier clock;
    private final long origin;
    private final NavigableSet<Timer> pending =
            new TreeSet<>(Comparator.comparingLong((Timer timer) -> timer.at).thenComparingLong(timer -> timer.number));
    private final ReentrantLock running = new ReentrantLock();

    /** Tells whoever runs the tasks that one falls due sooner than it expects. */
    private final Runnable wake;

    private long numbers;
    private long wakesAt = Long.MAX_VALUE;
    private volatile boolean closed;

    private Timers(LongSupplier clock, Runnable wake) {
        this.clock = clock;
        origin = clock.getAsLong();
        this.wake = wake;
    }

    /** Returns timers that a new thread runs, until they are closed. */
    public static Timers onOwnThread(String threadName, LongSupplier clock) {
        AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
        Timers timers = new Timers(clock, () -> LockSupport.unpark(thread.get()));
        Thread worker = new Thread(timers::work, threadName);
        worker.setDaemon(true);
        thread.set(worker);
        worker.start();
        return timers;
    }

    /**
     * Returns timers with no thread, for a test or a simulation that calls {@link #runDue} itself.
     *
     * @param wake is run, under a monitor, when a task falls due sooner than {@code runDue} last said
     */
    public static Timers runByCaller(LongSupplier clock, Runnable wake) {
        return new Timers(clock, wake);
    }

    /** Returns the nanoseconds since these timers began, so that times compare as plain numbers. */
    public long now() {
        return clock.getAsLong() - origin;
    }

    /** Runs {@code task} once {@link #now} has reached {@code time}, unless the client closes first. */
    public synchronized Timer at(long time, Runnable task) {
        Timer timer = new Timer(time, numbers++, task);
        if (!closed) {
            pending.add(timer);
            if (time < wakesAt) {
                wakesAt = time;
                wake.run();
            }
        }
        return timer;
    }

    /** Runs {@code task} after so many nanoseconds, unless the client closes first. */
    public Timer after(long nanos, Runnable task) {
        return at(now() + nanos, task);
    }

    /** Runs {@code task} on the timers' thread, or on this one after the client has closed. */
    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            if (!closed) {
                after(0, task);
                return;
            }
        }
        task.run();
    }

    /** Returns whether a task has been due for longer than this. */
    public synchronized boolean areBehindBy(long nanos) {
        return !pending.isEmpty() && now() - pending.first().at > nanos;
    }

    /** Has the thread work out again how long to sleep, after a test has moved the clock. */
    public synchronized void clockHasMoved() {
        wake.run();
    }

    /** Runs the tasks that are due, and returns the nanoseconds until the next. */
    public long runDue() {
        running.lock();
        try {
            while (true) {
                Timer first;
                synchronized (this) {
                    long now = now();
                    if (pending.isEmpty() || pending.first().at > now) {
                        wakesAt = pending.isEmpty() ? Long.MAX_VALUE : pending.first().at;
                        return wakesAt - now;
                    }
                    first = pending.first();
                    pending.remove(first);
                }
                try {
                    first.task.run();
                } catch (RuntimeException | Error e) {
                    LOG.error("A timer failed", e);
                }
            }
        } finally {
            running.unlock();
        }
    }

    /** Ends the thread, once it has run what is due. */
    public synchronized void close() {
        closed = true;
        wake.run();
    }

    private void work() {
        while (!closed) {
            long sleep = runDue();
            Thread.interrupted();
            if (!closed) {
                LockSupport.parkNanos(this, sleep);
            }
        }
        runDue();
    }

    /** A task that has yet to run. */
    public final class Timer {
        private final long at;
        private final long number;
        private final Runnable task;

        private Timer(long at, long number, Runnable task) {
            this.at = at;
            this.number = number;
            this.task = task;
        }

        public long time() {
            return at;
        }

        /** Forgets the task. One that is about to start may still run. */
        public void cancel() {
            synchronized (Timers.this) {
                pending.remove(this);
            }
        }
    }
}
