package dev.baton.core.store;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The dead letters of one queue on the server. */
public interface DeadLetterStore {
    enum Action {
        REDRIVE,
        PURGE
    }

    /** One step through the dead letters that there were at the time {@code diedBy}. */
    record Cleared(long count, long diedBy) {}

    /** Deals with some dead letters. The first step gives a {@code diedBy} of zero, and each later one what it was told. */
    CompletableFuture<Cleared> clear(Action action, long diedBy);

    /** Deals with those of the chosen that are still dead, and have been since {@code diedBy}. Its answer is how many. */
    CompletableFuture<Long> clear(Action action, long diedBy, List<StoredMessage> chosen);
}
