package dev.baton.core.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The dead letters of one queue on the server. */
public interface DeadLetterStore {
    /** The most that one call may name. So many with groups and stack traces hold the server for about two milliseconds. */
    int MOST_CHOSEN = 25;

    enum Action {
        REDRIVE,
        PURGE
    }

    /** One step through the dead letters that there were at the time {@code diedBy}. */
    record Cleared(long count, long diedBy) {}

    /** Deals with some dead letters. The first step gives a {@code diedBy} of zero, and each later one what it was told. */
    CompletableFuture<Cleared> clear(Action action, long diedBy);

    /** Deals with those of the chosen that have been dead ever since they were read. Its answer is how many. */
    CompletableFuture<Long> clear(Action action, List<StoredMessage> chosen);
}
