package dev.baton.queue;

import java.util.concurrent.CompletableFuture;

/**
 * One attempt at a message. It is not tied to a thread.
 *
 * @param <T> the payload's type
 */
public interface Delivery<T> {
    /** Returns the message's id, as its send returned it. */
    String id();

    /** Returns the payload. */
    T payload();

    /** Returns how often the message has been delivered, counting from 1. */
    int attempt();

    /**
     * Removes the message for good, unless it has since been delivered again. Once it has answered, a repeat gives the
     * same answer. It is safe to repeat after a failure.
     *
     * @return true if this delivery removed the message, and false if it is stale and changed nothing
     */
    boolean ack();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Delivery}, without blocking. */
    interface Async {
        /** As {@link Delivery#ack}. Cancelling the future does not stop the acknowledgement. */
        CompletableFuture<Boolean> ack();
    }
}
