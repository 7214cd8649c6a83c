package dev.baton.queue;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Some messages of one queue, and a follow-up that is sent when they have all ended. Open it, send its members {@link
 * Message#withBatch with its name}, and seal it. Any client may do each of these.
 *
 * <p>The follow-up is added exactly once, atomically with the end of the last member or with the seal, and even if the
 * queue is full. Like any message it is delivered at least once. {@link QueuedMessage#finishedBatch} has the counts.
 *
 * <p>A finished batch is remembered for a day. So each operation is safe to repeat after a failure.
 *
 * @param <T> the payload's type
 */
public interface MessageBatch<T> {
    /** How long a batch may stay open, unless {@link #open(Message, Duration)} says otherwise. */
    Duration DEFAULT_TIME_TO_SEAL = Duration.ofDays(7);

    /** Returns this batch's name. */
    String name();

    /** As {@link #open(Message, Duration)}, with 7 days to seal it. */
    default boolean open(Message<T> followUp) {
        return open(followUp, DEFAULT_TIME_TO_SEAL);
    }

    /**
     * Opens the batch. It returns false, and changes nothing, if the queue has a batch of this name in any state.
     *
     * @param followUp its delay counts from when the batch finishes. It has no id of its own, since that could make it a
     *     duplicate, and is in no batch
     * @param timeToSeal if it is not sealed within this time, it is {@linkplain #discard discarded}
     */
    boolean open(Message<T> followUp, Duration timeToSeal);

    /**
     * Closes the batch to new members. If none is pending, as in an empty batch, it finishes now. A sealed batch waits
     * for its members however long they take.
     *
     * @return true if it is sealed or finished, now or from before. False if there is no such batch, and so no follow-up
     */
    boolean seal();

    /** Returns how the batch stands, after clearing the queue of expired messages as {@link WorkQueue#stats} does. */
    Optional<BatchStatus> status();

    /**
     * Forgets the batch and frees its name, and returns whether there was one. Its members stay in the queue. Its
     * follow-up is never sent, unless it has been already.
     */
    boolean discard();

    /** Returns the asynchronous form. */
    Async<T> async();

    /**
     * The operations of a {@link MessageBatch}, without blocking.
     *
     * @param <T> the payload's type
     */
    interface Async<T> {
        /** As {@link MessageBatch#open(Message)}. */
        default CompletableFuture<Boolean> open(Message<T> followUp) {
            return open(followUp, DEFAULT_TIME_TO_SEAL);
        }

        /** As {@link MessageBatch#open(Message, Duration)}. */
        CompletableFuture<Boolean> open(Message<T> followUp, Duration timeToSeal);

        /** As {@link MessageBatch#seal}. */
        CompletableFuture<Boolean> seal();

        /** As {@link MessageBatch#status}. */
        CompletableFuture<Optional<BatchStatus>> status();

        /** As {@link MessageBatch#discard}. */
        CompletableFuture<Boolean> discard();
    }
}
