package dev.baton.core.store;

import dev.baton.Page;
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

    /** The first page comes after the empty name. */
    CompletableFuture<Page<BatchStatus>> listSealed(String after, int max);

    CompletableFuture<Boolean> discard(String name);
}
