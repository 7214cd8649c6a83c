package dev.baton.queue;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a {@link MessageHandler} to say that no later attempt can succeed. The message becomes a dead letter at once.
 * It also counts as the cause of another exception, and you may extend it.
 */
public class PermanentFailureException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public PermanentFailureException(String message) {
        super(message);
    }

    /** Creates one with this message and cause. */
    public PermanentFailureException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
