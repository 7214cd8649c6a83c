package dev.baton.core.store;

import dev.baton.core.async.Deadline;
import dev.baton.queue.Message;
import dev.baton.queue.QueueStats;
import dev.baton.queue.SendResult;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One queue on the server. {@link WorkQueue} says what most operations do. Its deliveries, dead letters, groups,
 * schedules and workers each have a store of their own.
 */
public interface QueueStore {
    Duration THROUGHPUT_KEPT = Duration.ofHours(1);

    /**
     * What has become of one message.
     *
     * @param mayFitAfterSweep whether the queue is full, but some of its messages have expired
     */
    record Sent(SendResult.Outcome outcome, Optional<String> id, boolean mayFitAfterSweep) implements SendResult {}

    DeliveryStore deliveries();

    DeadLetterStore deadLetters();

    GroupStore groups();

    ScheduleStore schedules();

    WorkerStore workers();

    ListingStore listings();

    ResultStore results();

    BatchStore batches();

    /** Encodes a message, whose payload has been encoded already. It throws if that is too large. */
    EncodedMessage encode(Message<?> message, byte[] payload);

    CompletableFuture<List<Sent>> send(List<EncodedMessage> messages, Deadline deadline);

    /** Discards some expired messages. Its answer is whether more may be left. */
    CompletableFuture<Boolean> discardExpired();

    /** Its list is empty if there is no such message. */
    CompletableFuture<List<StoredMessage>> find(String id);

    CompletableFuture<WorkQueue.Outcome> cancel(String id);

    CompletableFuture<WorkQueue.Outcome> reschedule(String id, Duration delay);

    CompletableFuture<WorkQueue.Outcome> reschedule(String id, Instant time);

    CompletableFuture<WorkQueue.Outcome> runNow(String id);

    CompletableFuture<WorkQueue.Outcome> redrive(String id);

    /** What an operator can do to one message. */
    enum Change {
        CANCEL,
        RUN_NOW,
        REDRIVE,
        PURGE
    }

    /** A message that was sent or has died after {@code seenAt}, on the server's clock, counts as not found. */
    CompletableFuture<WorkQueue.Outcome> changeAsSeen(String id, Change change, Instant seenAt);

    CompletableFuture<QueueStats> stats();

    CompletableFuture<List<Throughput>> throughput(Duration period);

    CompletableFuture<?> pause();

    CompletableFuture<?> resume();

    CompletableFuture<?> storeLimits();

    CompletableFuture<?> delete();

    /** Returns a time in the milliseconds that queues count in. It rounds up, so that nothing falls due early. */
    static long dueMillis(Instant time) {
        return time.plusNanos(999_999).toEpochMilli();
    }
}
