package dev.baton.core.async;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Gives tasks to an unbounded pool, and wakes its threads one after the other, each by the one before.
 *
 * <p>Waking a thread costs more than a short task does. So while one is on its way, new tasks only join a line, and a
 * thread that has finished takes the next. No task waits for another to end: a thread that leaves tasks in line first
 * makes sure that one more is on its way.
 */
final class RelayExecutor implements Executor {
    private final Executor pool;
    private final Deque<Runnable> line = new ArrayDeque<>();
    private boolean isThreadOnItsWay;

    RelayExecutor(Executor pool) {
        this.pool = pool;
    }

    /** If the pool refuses, this throws, and the task never runs. */
    @Override
    public synchronized void execute(Runnable task) {
        callThread();
        line.add(task);
    }

    private void callThread() {
        if (!isThreadOnItsWay) {
            pool.execute(this::runTasks);
            isThreadOnItsWay = true;
        }
    }

    private void runTasks() {
        for (Runnable task = take(true); task != null; task = take(false)) {
            task.run();
            // As in a pool, a task does not inherit an interrupt.
            Thread.interrupted();
        }
    }

    private synchronized @Nullable Runnable take(boolean hasJustArrived) {
        if (hasJustArrived) {
            isThreadOnItsWay = false;
        }
        Runnable task = line.poll();
        if (!line.isEmpty()) {
            try {
                callThread();
            } catch (RuntimeException | OutOfMemoryError e) {
                // The pool is shut down, or can start no thread. This one comes back for the rest.
            }
        }
        return task;
    }
}
