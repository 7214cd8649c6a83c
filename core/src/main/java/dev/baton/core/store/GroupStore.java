package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.queue.GroupStats;
import dev.baton.queue.MessageGroup;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The groups of one queue on the server. {@link MessageGroup} says what the operations do. */
public interface GroupStore {
    /** How far a cancellation has got. Only the store reads it. */
    record CancelCursor(long highestNumber, String position) {
        public static final CancelCursor START = new CancelCursor(0, "");
    }

    /** One step of a cancellation, and where the next starts unless this was the last. */
    record Cancelled(long count, Optional<CancelCursor> next) {}

    CompletableFuture<GroupStats> stats(String group);

    /** Lists the groups whose names come after {@code after}, which may be empty. A page's cursor is its last name. */
    CompletableFuture<Page<GroupStats>> list(String after, int max);

    CompletableFuture<?> pause(String group);

    CompletableFuture<?> resume(String group);

    CompletableFuture<Cancelled> cancelSome(String group, CancelCursor from);
}
