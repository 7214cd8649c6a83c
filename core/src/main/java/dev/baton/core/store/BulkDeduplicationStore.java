package dev.baton.core.store;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The keys of one bulk deduplicator. Each is stored with the claim of the operation that took it. */
public interface BulkDeduplicationStore {
    /** As many keys as one call takes. */
    interface Chunk {
        /**
         * Takes the keys that are free, and answers with their positions in the list that was split.
         *
         * @param orphans this client's earlier claims that do not count as having taken a key
         */
        CompletableFuture<int[]> take(String claim, Duration window, List<String> orphans);

        /** Frees the keys that still have this claim. It is Baton's own call, which no bound on pending calls refuses. */
        CompletableFuture<?> giveBack(String claim);

        CompletableFuture<?> forget();
    }

    /** Does no I/O. A key that is in the list twice is in the chunks once, with its first position. */
    List<Chunk> split(List<String> keys);
}
