package dev.baton.core.queue;

import dev.baton.Registration;
import dev.baton.core.async.ArrivalOrderedSet;
import dev.baton.core.async.Environment;
import dev.baton.core.async.Timing;
import dev.baton.core.async.WatchedTasks;
import dev.baton.core.common.Lifecycle;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.WorkerOptions;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A client's workers, and the threads that they share for as long as there are any. */
public final class Workers {
    private final Timing timing;
    private final WatchedTasks tasks;
    private final Lifecycle lifecycle;
    private final ArrivalOrderedSet<Worker<?>> running = new ArrivalOrderedSet<>();
    private final Heartbeats heartbeats;
    private Environment.@Nullable Threads threads;
    private boolean closing;

    public Workers(Timing timing, WatchedTasks tasks, Lifecycle lifecycle) {
        this.timing = timing;
        this.tasks = tasks;
        this.lifecycle = lifecycle;
        heartbeats = new Heartbeats(timing);
    }

    /** Closes the workers, whose grace periods run side by side, and refuses new ones. */
    public void stopAll() {
        synchronized (this) {
            closing = true;
        }
        running.list().forEach(Worker::stop);
        running.list().forEach(Worker::awaitStop);
    }

    /** Returns whether no handler is left after {@link #stopAll}. One that called it is left. */
    public boolean isEmpty() {
        return running.isEmpty();
    }

    /** Its handlers get the context class loader of the thread that calls this, unless they have an executor. */
    <T> Registration start(QueueOperations<T> queue, WorkerOptions options, MessageHandler<T> handler) {
        Worker<T> worker;
        synchronized (this) {
            if (closing) {
                throw Lifecycle.closed("Starting a worker on " + queue.queue());
            }
            if (threads == null) {
                threads = tasks.watch(timing.environment().newHandlerThreads());
            }
            Executor executor = withClassLoader(threads, Thread.currentThread().getContextClassLoader());
            WorkerOptions watched = options.executor()
                    .map(own -> options.withExecutor(tasks.watch(own)))
                    .orElse(options);
            worker = new Worker<>(
                    queue, watched, handler, executor, lifecycle, stopped -> remove(stopped, queue.queue(), options));
            running.add(worker);
            heartbeats.change(queue.queue(), options.concurrency());
        }
        worker.beginRound();
        return worker;
    }

    private synchronized void remove(Worker<?> worker, OpenQueue queue, WorkerOptions options) {
        if (running.remove(worker)) {
            heartbeats.change(queue, -options.concurrency());
        }
        if (running.isEmpty() && threads != null) {
            threads.close();
            threads = null;
        }
    }

    private static Executor withClassLoader(Executor threads, @Nullable ClassLoader loader) {
        return task -> threads.execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            task.run();
        });
    }
}
