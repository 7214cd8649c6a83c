package dev.baton.embedded;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.spi.internal.WatchedTask;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The callbacks and handlers that a server's clients have started, and that the clock waits for.
 *
 * <p>One that waits for Baton is at rest, since only the clock or other code can answer it. One that waits for anything
 * else may be reading a database, or may be a leader that works until it is told to stop. Nothing tells the two apart,
 * so each gets a bounded real time, and after that runs beside the clock.
 *
 * <p>One that has yet to start may be behind such code, in an executor with few threads. So it counts as asleep, but only
 * while no other task is busy, and afresh whenever its executor has finished a task.
 */
final class RunningCode {
    private static final long MOST_TIME_ASLEEP = SECONDS.toNanos(1);
    private static final long MOST_TIME = SECONDS.toNanos(10);

    /** A thread does not say when it falls asleep. */
    private static final long LOOK_AGAIN_MILLIS = 2;

    private final Set<Task> tasks = new LinkedHashSet<>();
    private final Semaphore changed = new Semaphore(0);
    private long changes;

    /** {@code owner} stands for the client. */
    synchronized WatchedTask newTask(WatchedTask.Kind kind, Object owner, Executor executor) {
        Task task = new Task(kind, owner, executor);
        tasks.add(task);
        changes++;
        return task;
    }

    /** Returns a number that is another after a task has been given, has ended or has begun a wait. */
    synchronized long changes() {
        return changes;
    }

    /** Waits a moment if any task is busy, and returns whether one was. */
    boolean waitIfBusy() {
        List<Task> busy;
        synchronized (this) {
            changed.drainPermits();
            busy = tasks.stream().filter(Task::isBusy).toList();
        }
        if (busy.isEmpty()) {
            return false;
        }
        long waited = waitForChange();
        synchronized (this) {
            boolean anyHasStarted = busy.stream().anyMatch(Task::hasStarted);
            busy.stream().filter(task -> task.hasStarted() || !anyHasStarted).forEach(task -> task.charge(waited));
        }
        return true;
    }

    /** Waits a moment if any handler has not returned, and returns whether there was one. */
    boolean waitIfHandling() {
        synchronized (this) {
            changed.drainPermits();
            if (tasks.stream().noneMatch(task -> task.kind == WatchedTask.Kind.HANDLER && !task.isThisThread())) {
                return false;
            }
        }
        waitForChange();
        return true;
    }

    synchronized void interrupt(Object owner) {
        for (Task task : tasks) {
            if (task.owner.equals(owner) && task.thread != null && !task.isThisThread()) {
                task.thread.interrupt();
            }
        }
    }

    /** Returns the stack of a task's thread, as the cause of a failure, or null if no task runs. */
    synchronized @Nullable Throwable whereabouts() {
        for (Task task : tasks) {
            if (task.thread != null && !task.isThisThread()) {
                Throwable stack = new Throwable("The thread " + task.thread.getName() + " is here");
                stack.setStackTrace(task.thread.getStackTrace());
                return stack;
            }
        }
        return null;
    }

    /** Returns the nanoseconds that it waited, without any in which this whole process did not run. */
    private long waitForChange() {
        long start = System.nanoTime();
        var unused = Uninterruptibles.tryAcquireUninterruptibly(changed, LOOK_AGAIN_MILLIS, MILLISECONDS);
        return Math.min(System.nanoTime() - start, MILLISECONDS.toNanos(2 * LOOK_AGAIN_MILLIS));
    }

    private final class Task implements WatchedTask {
        private final Kind kind;
        private final Object owner;
        private final Executor executor;
        private @Nullable Thread thread;
        private @Nullable Future<?> awaited;
        private long timeAsleep;
        private long time;

        Task(Kind kind, Object owner, Executor executor) {
            this.kind = kind;
            this.owner = owner;
            this.executor = executor;
        }

        @Override
        public void started() {
            synchronized (RunningCode.this) {
                thread = Thread.currentThread();
                forgetCharges();
            }
        }

        @Override
        public void waitsFor(@Nullable Future<?> answer) {
            synchronized (RunningCode.this) {
                awaited = answer;
                if (answer != null && time < MOST_TIME) {
                    changes++;
                    changed.release();
                }
            }
        }

        @Override
        public void ended() {
            synchronized (RunningCode.this) {
                tasks.remove(this);
                for (Task other : tasks) {
                    if (!other.hasStarted() && other.executor.equals(executor)) {
                        other.forgetCharges();
                    }
                }
                changes++;
                changed.release();
            }
        }

        boolean hasStarted() {
            return thread != null;
        }

        boolean isThisThread() {
            return Thread.currentThread().equals(thread);
        }

        boolean isBusy() {
            if (isThisThread() || time >= MOST_TIME) {
                return false;
            }
            return isAwake() || (awaited == null ? timeAsleep < MOST_TIME_ASLEEP : awaited.isDone());
        }

        void charge(long nanos) {
            time += nanos;
            timeAsleep += isAwake() ? 0 : nanos;
        }

        private void forgetCharges() {
            time = 0;
            timeAsleep = 0;
        }

        /** A thread that has just been interrupted still shows as asleep. */
        private boolean isAwake() {
            return thread != null
                    && (thread.isInterrupted()
                            || thread.getState() == Thread.State.RUNNABLE
                            || thread.getState() == Thread.State.BLOCKED);
        }
    }
}
