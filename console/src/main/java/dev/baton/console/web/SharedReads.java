package dev.baton.console.web;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/**
 * Keeps what was read for a moment, so that many open tabs cost the server what one does. Those who ask for something that
 * is being read wait for that read, and share its result or its failure.
 *
 * @param <T> what is read
 */
final class SharedReads<T> {
    private static final int MOST_ENTRIES = 64;

    private final Duration lifetime;
    private final Ticker ticker;
    private volatile Cache<String, T> cache;

    SharedReads(Duration lifetime, Ticker ticker) {
        this.lifetime = lifetime;
        this.ticker = ticker;
        this.cache = emptyCache();
    }

    T get(String key, Supplier<? extends T> read) {
        try {
            return cache.get(key, read::get);
        } catch (ExecutionException | UncheckedExecutionException e) {
            if (e.getCause() != null) {
                Throwables.throwIfUnchecked(e.getCause());
            }
            throw new IllegalStateException(e);
        }
    }

    void forget(String key) {
        cache.invalidate(key);
    }

    /** Takes a new cache, since a read that began before a change would still put its result in the old one. */
    void clear() {
        cache = emptyCache();
    }

    private Cache<String, T> emptyCache() {
        return CacheBuilder.newBuilder()
                .maximumSize(MOST_ENTRIES)
                .expireAfterWrite(lifetime)
                .ticker(ticker)
                .build();
    }
}
