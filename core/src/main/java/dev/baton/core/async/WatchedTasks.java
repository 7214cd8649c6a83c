package dev.baton.core.async;

import dev.baton.spi.internal.SimulatedTime;
import dev.baton.spi.internal.WatchedTask;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Tells a clock that tests can move what the application's code is doing, so that the clock does not overtake it. */
public final class WatchedTasks {
    private static final ThreadLocal<@Nullable WatchedTask> CURRENT = new ThreadLocal<>();

    private final @Nullable SimulatedTime clock;
    private final WatchedTask.Kind kind;

    /** With no such clock, it leaves every executor as it is. */
    public WatchedTasks(@Nullable SimulatedTime clock, WatchedTask.Kind kind) {
        this.clock = clock;
        this.kind = kind;
    }

    /** Says that this thread begins to wait for an answer, or with null, that it has stopped. */
    static void waitsFor(@Nullable Future<?> answer) {
        WatchedTask task = CURRENT.get();
        if (task != null && (answer == null || !answer.isDone())) {
            task.waitsFor(answer);
        }
    }

    public Environment.Threads watch(Environment.Threads threads) {
        if (clock == null) {
            return threads;
        }
        Executor watched = watch((Executor) threads);
        return new Environment.Threads() {
            @Override
            public void execute(Runnable task) {
                watched.execute(task);
            }

            @Override
            public void close() {
                threads.close();
            }
        };
    }

    public Executor watch(Executor executor) {
        SimulatedTime watching = clock;
        if (watching == null) {
            return executor;
        }
        return code -> {
            WatchedTask task = watching.newTask(kind, executor);
            try {
                executor.execute(() -> run(task, code));
            } catch (RuntimeException | Error e) {
                task.ended();
                throw e;
            }
        };
    }

    /** An executor may run a task in place. That is then a part of the task that gave it. */
    private static void run(WatchedTask task, Runnable code) {
        if (CURRENT.get() != null) {
            task.ended();
            code.run();
            return;
        }
        CURRENT.set(task);
        task.started();
        try {
            code.run();
        } finally {
            CURRENT.remove();
            task.ended();
        }
    }
}
