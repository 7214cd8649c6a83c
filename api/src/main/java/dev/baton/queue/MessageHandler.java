package dev.baton.queue;

/**
 * A worker's job.
 *
 * @param <T> the payload's type
 */
@FunctionalInterface
public interface MessageHandler<T> {
    /**
     * Handles one message. Returning acknowledges it and throwing retries it, unless the handler has settled it itself.
     * If it tried to, failed and returns, its settlement is sent again.
     *
     * @throws PermanentFailureException to make the message a dead letter at once
     * @throws RetryAfterException to say when to try again
     */
    void handle(Delivery<T> delivery) throws Exception;
}
