package dev.baton.core.store.redis;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.BulkDeduplicationStore;
import dev.baton.core.store.ObjectName;
import dev.baton.internal.Checks;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A bulk deduplicator's calls, to the scripts {@code dedup/bulk_take} and {@code dedup/bulk_free}. */
record RedisBulkDeduplicationStore(CallPath path, Keyspace keyspace, ObjectName name)
        implements BulkDeduplicationStore {
    // Both are a part of the stored format.
    private static final int DIGEST_BYTES = 20;
    private static final int BUCKETS = 32;

    private static final String ANY_CLAIM = "";
    private static final byte TAKEN = '1';

    private static final class Entry {
        final int position;
        final byte[] digest;
        final int bucket;

        Entry(int position, String key) {
            this.position = position;
            digest = Arrays.copyOf(
                    Hashing.sha256().hashBytes(Checks.utf8("key", key)).asBytes(), DIGEST_BYTES);
            bucket = Byte.toUnsignedInt(digest[0]) % BUCKETS;
        }
    }

    /** The entries are sorted by bucket, so that a call touches few of those. */
    @Override
    public List<Chunk> split(List<String> keys) {
        List<List<Entry>> byBucket =
                Stream.<List<Entry>>generate(ArrayList::new).limit(BUCKETS).toList();
        Set<String> met = new HashSet<>(2 * keys.size());
        for (int position = 0; position < keys.size(); position++) {
            if (met.add(keys.get(position))) {
                Entry entry = new Entry(position, keys.get(position));
                byBucket.get(entry.bucket).add(entry);
            }
        }
        return Lists.partition(byBucket.stream().flatMap(List::stream).toList(), Checks.MOST_ITEMS).stream()
                .<Chunk>map(entries -> new StoredChunk(this, entries))
                .toList();
    }

    private static final class StoredChunk implements Chunk {
        private final RedisBulkDeduplicationStore store;
        private final List<Entry> entries;
        private final int[] countByBucket = new int[BUCKETS];

        StoredChunk(RedisBulkDeduplicationStore store, List<Entry> entries) {
            this.store = store;
            this.entries = entries;
            entries.forEach(entry -> countByBucket[entry.bucket]++);
        }

        @Override
        public CompletableFuture<int[]> take(String claim, Duration window, List<String> orphans) {
            return store.path.submitAlone(new Call<>(
                    route(Script.DEDUP_BULK_TAKE, Route.Effect.WITH_RECEIPT),
                    request ->
                            addEntries(request.arg(claim).arg(window.toMillis()).arg(String.join(" ", orphans))),
                    this::readTaken));
        }

        @Override
        public CompletableFuture<?> giveBack(String claim) {
            return store.path.sendAlone(free(claim));
        }

        @Override
        public CompletableFuture<?> forget() {
            return store.path.submitAlone(free(ANY_CLAIM));
        }

        private Call<Boolean> free(String claim) {
            return new Call<>(
                    route(Script.DEDUP_BULK_FREE, Route.Effect.WITH_RECEIPT),
                    request -> addEntries(request.arg(claim)),
                    reply -> true);
        }

        private Route route(Script script, Route.Effect effect) {
            String first = store.keyspace.key(store.name);
            List<String> keys = usedBuckets()
                    .mapToObj(bucket -> List.of(first + ":" + bucket + ":a", first + ":" + bucket + ":b"))
                    .flatMap(List::stream)
                    .toList();
            return Route.of(script, effect, store.name, keys);
        }

        private void addEntries(Request request) {
            usedBuckets().forEach(bucket -> request.arg(countByBucket[bucket]));
            entries.forEach(entry -> request.arg(entry.digest));
        }

        private int[] readTaken(Reply reply) {
            byte[] flags = reply.bytes();
            return IntStream.range(0, flags.length)
                    .filter(i -> flags[i] == TAKEN)
                    .map(i -> entries.get(i).position)
                    .toArray();
        }

        private IntStream usedBuckets() {
            return IntStream.range(0, BUCKETS).filter(bucket -> countByBucket[bucket] > 0);
        }
    }
}
