package dev.baton.core.store;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The values that are computed once. All but {@link #read} and {@link #forget} serve a call that has been admitted. */
public interface CacheStore {
    /** One key of one cache. */
    record Key(ObjectName cache, String key) {
        /** Returns the lock that its computation holds. The first colon in its name parts the cache from the key. */
        public ObjectName lock() {
            return new ObjectName(
                    ObjectKind.COMPUTATION, cache.name().replace("%", "%25").replace(":", "%3A") + ":" + key);
        }

        @Override
        public String toString() {
            return "key \"" + key + "\" of " + cache;
        }
    }

    /** What the holder of a key's lock finds. */
    sealed interface Beginning {}

    /** It is to compute. The attempt names its claim on the key, which {@link #forget} takes away. */
    record Begun(String attempt) implements Beginning {}

    @SuppressWarnings("ArrayRecordComponent") // it is never compared or changed
    record Found(byte[] value) implements Beginning {}

    /** A later holder of the lock has begun. */
    record Superseded() implements Beginning {}

    CompletableFuture<Optional<byte[]>> read(Key key);

    /** As {@link #read}, as Baton's own call. */
    CompletableFuture<Optional<byte[]>> readForWait(Key key);

    /** Claims a key for {@code lifetime}, unless it has a value. {@code token} is that of its lock. */
    CompletableFuture<Beginning> begin(Key key, long token, Duration lifetime);

    /** Has a claim last for {@code lifetime} from now. Its answer is whether the attempt still has the key. */
    CompletableFuture<Boolean> extend(Key key, String attempt, Duration lifetime);

    /** Its answer is whether the attempt still had the key, so that the value is stored. */
    CompletableFuture<Boolean> store(Key key, String attempt, byte[] value, Duration retention);

    /** Its answer is whether there was a value or a claim. */
    CompletableFuture<Boolean> forget(Key key);
}
