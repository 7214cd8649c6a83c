package dev.baton.queue;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A message as a queue had it at one moment. Its times are on the server's clock.
 *
 * @param <T> the payload's type
 */
public interface QueuedMessage<T> {
    /** Where a message stands. */
    enum State {
        /** It is not yet due. */
        DELAYED,
        /** It is due. */
        READY,
        /** A consumer has it, and its visibility timeout has not run out. */
        IN_FLIGHT,
        /** It is among the dead letters. */
        DEAD
    }

    /** Returns the id, as its send returned it. */
    String id();

    /**
     * Returns the payload.
     *
     * @throws PayloadException if the codec cannot decode it, which is never so for a {@link Delivery}
     */
    T payload();

    /** Returns the headers. */
    Map<String, String> headers();

    /** Returns the priority. */
    int priority();

    /** Returns its {@linkplain Message#withGroup group}. */
    Optional<String> group();

    /** Returns where it stands. */
    State state();

    /** Returns how often it has been delivered. A first delivery has 1. */
    int attempt();

    /** Returns when it was sent. */
    Instant sentAt();

    /** Returns when it last fell due, or will. */
    Instant dueAt();

    /**
     * Returns when it became a dead letter, if it is one. One that has just expired has no such time until a poll, a listing
     * or {@link WorkQueue#stats} has noticed that.
     */
    Optional<Instant> diedAt();

    /** Returns why its last attempt failed. */
    Optional<String> lastError();

    /**
     * Returns the causes and stack of the exception that made it a dead letter, as {@link Throwable#printStackTrace}
     * prints them, in at most 8,000 characters. Each cause gets a share of those, so the root cause is always there.
     */
    Optional<String> lastStackTrace();

    /** Returns the {@linkplain WorkerStatus#id id} of the client that has it, if it is in flight. */
    Optional<String> worker();

    /** Returns when that client got it, if it is in flight. A client of version 0.1 does not record that. */
    Optional<Instant> startedAt();

    /** Returns whether its sender has {@linkplain Message#withResultKeptFor asked for} its progress and its result. */
    boolean isResultKept();

    /** Returns whether a later message with its id is {@linkplain SendResult.Outcome#RUNS_NEXT held} until it has ended. */
    boolean hasNextRun();

    /** Returns the name of the {@link MessageBatch} that it is a member of. */
    Optional<String> batch();

    /** Returns the batch that it is the follow-up of, with its final counts. */
    Optional<BatchStatus> finishedBatch();
}
