package dev.baton.queue;

import java.util.Optional;

/** A queue's answer to one message. */
public interface SendResult {
    /** What became of the message. */
    enum Outcome {
        /** It was added. */
        SENT,
        /** The queue has a message with its id, and keeps that one. Or it has had one that is still unique. */
        DUPLICATE,
        /** The queue is at its capacity. */
        FULL,
        /** It has taken the place of a waiting message with its id, as its {@link DuplicatePolicy} says. */
        REPLACED,
        /** A consumer has a message with its id. It is held, and runs once that has ended. */
        RUNS_NEXT,
        /** It was not added, since its {@link MessageBatch} is sealed or does not exist. */
        BATCH_CLOSED
    }

    /** Returns what became of the message. */
    Outcome outcome();

    /** Returns the message's id, unless the queue was full or its batch closed. */
    Optional<String> id();
}
