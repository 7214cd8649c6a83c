package dev.baton.counter;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a great many keys for a window of time, such as the URLs that a crawler has met. It stores 160 bits of each
 * key's SHA-256, so a key may have any length, and two different keys are never taken for one.
 *
 * <p>A key is taken only for a caller who is told so. If {@link #firstSeen} fails in any way, or its future is cancelled
 * or timed out, simply try again. The same client's next try counts as if the failed one had not been made. For other
 * clients, Baton frees the keys as soon as it can reach the server.
 *
 * <p>It shares nothing with a {@link Deduplicator} of the same name.
 */
@SuppressWarnings("SameNameButDifferent") // every asynchronous form is called Async
public interface BulkDeduplicator {
    /** Returns this deduplicator's name. */
    String name();

    /**
     * Returns the keys that nobody has been given within the window, once each and in their order. The window starts
     * when a key is given, and seeing it again does not lengthen it.
     *
     * <p>Each key is decided atomically, so of callers who bring it at once, exactly one gets it. Many keys take several
     * calls, and each of those has the call timeout.
     */
    List<String> firstSeen(Collection<String> keys);

    /** Makes these keys new again. If it throws, some may have been forgotten, and it is safe to repeat. */
    void forget(Collection<String> keys);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link BulkDeduplicator}, without waiting for the server. The caller's thread hashes the keys. */
    interface Async {
        /** As {@link BulkDeduplicator#firstSeen}. */
        CompletableFuture<List<String>> firstSeen(Collection<String> keys);

        /** As {@link BulkDeduplicator#forget}. */
        CompletableFuture<@Nullable Void> forget(Collection<String> keys);
    }
}
