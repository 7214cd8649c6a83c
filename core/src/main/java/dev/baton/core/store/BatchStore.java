package dev.baton.core.store;

import dev.baton.queue.BatchStatus;
import dev.baton.queue.MessageBatch;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One queue's batches of messages. {@link MessageBatch} says what the operations do. */
public interface BatchStore {
    record Counts(
            String name,
            BatchStatus.State state,
            String followUpId,
            long pending,
            long succeeded,
            long died,
            long expired,
            long cancelled)
            implements BatchStatus {}

    CompletableFuture<Boolean> open(String name, EncodedMessage followUp, Duration timeToSeal);

    CompletableFuture<Boolean> seal(String name);

    CompletableFuture<Optional<BatchStatus>> status(String name);

    CompletableFuture<Boolean> discard(String name);
}
