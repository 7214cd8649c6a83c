package dev.baton.queue;

import dev.baton.BatonException;

/** The message was not added, because the queue is at its capacity. */
public final class QueueFullException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public QueueFullException(String message) {
        super(message);
    }
}
