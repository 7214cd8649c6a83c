package dev.baton.queue;

import dev.baton.WaitInterruptedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A queue that delivers each message at least once, in order of due time and then of arrival. A delivered message is
 * hidden for the visibility timeout, and falls due again unless it is acknowledged.
 *
 * @param <T> the payload's type
 */
public interface WorkQueue<T> {
    /** Returns this queue's name. */
    String name();

    /** Adds a message that is due now, and returns its id. */
    default String send(T payload) {
        return sendAfter(payload, Duration.ZERO);
    }

    /** Adds a message that is due after {@code delay}, and returns its id. It is added at most once. */
    String sendAfter(T payload, Duration delay);

    /** Takes the next message if one is due. */
    default Optional<Delivery<T>> poll() {
        return poll(Duration.ZERO);
    }

    /**
     * Takes the next message, waiting up to {@code wait} for one to fall due. Once the server has answered that none
     * is due, the wait rides out an outage.
     *
     * @throws PayloadException if the codec cannot decode it. It is delivered again after the visibility timeout
     * @throws WaitInterruptedException if the wait is not zero and the thread is interrupted
     */
    Optional<Delivery<T>> poll(Duration wait);

    /** Returns the asynchronous form. */
    Async<T> async();

    /**
     * The operations of a {@link WorkQueue}, without blocking.
     *
     * @param <T> the payload's type
     */
    interface Async<T> {
        /** As {@link WorkQueue#send}. */
        default CompletableFuture<String> send(T payload) {
            return sendAfter(payload, Duration.ZERO);
        }

        /** As {@link WorkQueue#sendAfter}. */
        CompletableFuture<String> sendAfter(T payload, Duration delay);

        /** As {@link WorkQueue#poll()}. */
        default CompletableFuture<Optional<Delivery<T>>> poll() {
            return poll(Duration.ZERO);
        }

        /** As {@link WorkQueue#poll(Duration)}. */
        CompletableFuture<Optional<Delivery<T>>> poll(Duration wait);
    }
}
