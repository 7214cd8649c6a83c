package dev.baton.queue;

import java.util.Optional;

/** A queue's answer to one message. */
public interface SendResult {
    /** What became of the message. */
    enum Outcome {
        /** It was added. */
        SENT,
        /** The queue has a message with its id, and keeps that one. */
        DUPLICATE,
        /** The queue is at its capacity. */
        FULL
    }

    /** Returns what became of the message. */
    Outcome outcome();

    /** Returns the message's id, unless the queue was full. */
    Optional<String> id();
}
