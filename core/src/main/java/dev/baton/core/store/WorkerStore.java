package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The list of one queue's live workers. Nothing depends on it but operators. */
public interface WorkerStore {
    /**
     * Lists this client for a time, or takes it off the list if its concurrency is zero.
     *
     * @param age how long it has had workers on the queue
     */
    CompletableFuture<?> beat(long concurrency, Duration lifetime, Duration age, String process);

    /** The first page has an empty cursor. */
    CompletableFuture<Page<WorkerStatus>> list(String cursor, int max);
}
