package dev.baton.queue;

import dev.baton.internal.Checks;
import java.time.Duration;

/** How a {@link WorkQueue} handle consumes. Immutable. */
public final class QueueOptions {
    private static final QueueOptions DEFAULTS = new QueueOptions(Duration.ofSeconds(30));

    private final Duration visibilityTimeout;

    private QueueOptions(Duration visibilityTimeout) {
        this.visibilityTimeout = visibilityTimeout;
    }

    /** Returns the options with a visibility timeout of 30 seconds. */
    public static QueueOptions defaults() {
        return DEFAULTS;
    }

    /** Returns these options with another visibility timeout, from 1 ms to 10 years. */
    public QueueOptions withVisibilityTimeout(Duration timeout) {
        return new QueueOptions(Checks.period("visibility timeout", timeout));
    }

    /** Returns how long a consumer has to acknowledge a message before it is delivered again. */
    public Duration visibilityTimeout() {
        return visibilityTimeout;
    }

    @Override
    public String toString() {
        return "visibility timeout of " + visibilityTimeout;
    }
}
