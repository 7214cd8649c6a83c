package dev.baton.console.operator.queue;

import static dev.baton.internal.Checks.MOST_ITEMS;

import dev.baton.Page;
import dev.baton.console.operator.Refusal;
import dev.baton.core.async.Blocking;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.GroupStats;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueueStats;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** One queue, as an operator sees it. What its handle does in one call, callers ask of that. */
public final class QueueOperations {
    public static final int MOST_IN_A_SUMMARY = 2500;

    /** With the interval that is running, this covers from 50 to 60 seconds. */
    private static final Duration LAST_MINUTE = Duration.ofSeconds(50);

    private static final int GROUPS_IN_A_SUMMARY = 50;

    private final WorkQueue<Payload> queue;

    QueueOperations(WorkQueue<Payload> queue) {
        this.queue = queue;
    }

    public String name() {
        return queue.name();
    }

    public WorkQueue<Payload> handle() {
        return queue;
    }

    public Messages messages() {
        return new Messages(queue);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(queue);
    }

    public QueueSummary summary() {
        return startSummary().get();
    }

    /** Sends a summary's calls, and returns what waits for their answers. So many queues take about as long as one. */
    Supplier<QueueSummary> startSummary() {
        WorkQueue.Async<Payload> async = queue.async();
        CompletableFuture<QueueStats> stats = async.stats();
        CompletableFuture<List<Throughput>> throughput = async.throughput(LAST_MINUTE);
        CompletableFuture<Page<WorkerStatus>> workers = async.workers(MOST_ITEMS);
        CompletableFuture<Page<ScheduleStatus>> schedules = async.schedules(MOST_ITEMS);
        CompletableFuture<Page<GroupStats>> groups = async.groups(GROUPS_IN_A_SUMMARY);
        return () -> new QueueSummary(
                name(),
                Blocking.join(stats),
                Blocking.join(throughput),
                readOn(Blocking.join(workers), queue::workers),
                readOn(Blocking.join(schedules), queue::schedules),
                Blocking.join(groups).items(),
                Blocking.join(groups).next().isPresent());
    }

    private static <T> List<T> readOn(Page<T> first, BiFunction<String, Integer, Page<T>> next) {
        List<T> items = new ArrayList<>(first.items());
        Optional<String> cursor = first.next();
        for (int read = MOST_ITEMS; cursor.isPresent() && read < MOST_IN_A_SUMMARY; read += MOST_ITEMS) {
            Page<T> page = next.apply(cursor.get(), MOST_ITEMS);
            items.addAll(page.items());
            cursor = page.next();
        }
        return items;
    }

    /** Returns how a message stands whose result is kept, after waiting up to so long for it to end. */
    public MessageStatus result(String id, Duration wait) {
        return queue.awaitResult(id, wait).orElseThrow(() -> hasNo("kept result for", id));
    }

    public BatchStatus batch(String name) {
        return queue.batch(name).status().orElseThrow(() -> hasNo("batch", name));
    }

    public void removeSchedule(String name) {
        if (!queue.removeSchedule(name)) {
            throw hasNo("schedule", name);
        }
    }

    /** Returns the refusal for something that this queue does not have, such as a {@code message}. */
    public Refusal hasNo(String kind, String name) {
        return new Refusal("Queue \"" + name() + "\" has no " + kind + " \"" + name + "\"");
    }
}
