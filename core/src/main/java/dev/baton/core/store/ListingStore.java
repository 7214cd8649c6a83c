package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.queue.ListedState;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads one queue's messages by their state. Each call looks at a bounded number, so a page may be short or empty. */
public interface ListingStore {
    /** A page, and when it was read, in microseconds on the server's clock. */
    record Listed(Page<StoredMessage> page, long readAt) {}

    /** Throws an {@link IllegalArgumentException} unless a page of this queue and state could have the cursor. */
    void checkCursor(ListedState state, String cursor);

    CompletableFuture<Listed> list(ListedState state, Optional<String> cursor, int max);

    /** Lists dead letters, after skipping some of the oldest. */
    CompletableFuture<Listed> listDeadAfter(long skip, int max);

    /** Lists only the dead letters that there were at a time, which an earlier page gives. */
    CompletableFuture<Listed> listDeadBy(long diedBy, String cursor, int max);
}
