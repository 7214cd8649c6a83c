package dev.baton.queue;

import dev.baton.internal.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a {@link MessageHandler} to fail its attempt, and say when to try again in place of the queue's back-off. The
 * attempt counts, so after the last one the message becomes a dead letter. It also counts as the cause of another
 * exception, and you may extend it.
 */
public class RetryAfterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Duration delay;

    /** Creates one with a delay of zero to 10 years, and this message. */
    public RetryAfterException(Duration delay, String message) {
        super(message);
        this.delay = Checks.delay("delay", delay);
    }

    /** Creates one with a delay of zero to 10 years, and this message and cause. */
    public RetryAfterException(Duration delay, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.delay = Checks.delay("delay", delay);
    }

    /** Returns how long the message waits for its next attempt. */
    public final Duration delay() {
        return delay;
    }
}
