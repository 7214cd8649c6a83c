package dev.baton.counter;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Remembers keys for a window of time, so that a request or event that comes twice is handled once. A key may
 * have any length. To check many at once, use a {@link BulkDeduplicator}.
 *
 * <p>A key is taken only for a caller who is told so. If {@link #firstSeen} or {@link #begin} fails in any way, or its
 * future is cancelled or timed out, simply try again. The same client's next try counts as if the failed one had not
 * been made. For other clients, Baton frees the key as soon as it can reach the server.
 */
@SuppressWarnings("SameNameButDifferent") // every asynchronous form is called Async
public interface Deduplicator {
    /** Returns this deduplicator's name. */
    String name();

    /** Returns true for the first caller with this key, and counts its work as completed with an empty result. */
    boolean firstSeen(String key);

    /**
     * Starts the work for a key, unless it is running or completed. Work that has not ended after {@code timeout} may
     * be started again.
     */
    Attempt begin(String key, Duration timeout);

    /**
     * Returns a handle whose keys and results are one caller's own, for keys that callers choose. Only a hash of
     * {@code caller} leaves this process. A key that is in use without any caller cannot be used for one, nor the other
     * way round: {@link #firstSeen} and {@link #begin} then throw {@link KeyReusedException}.
     */
    Deduplicator forCaller(String caller);

    /**
     * Returns a handle for one request, which is any text that tells it from others. While a key is running or completed
     * for another request, {@link #firstSeen} and {@link #begin} throw {@link KeyReusedException}. A key that was taken
     * with no request matches all. Only a hash of {@code request} leaves this process.
     */
    Deduplicator forRequest(String request);

    /** Returns the asynchronous form. */
    Async async();

    /** What {@link #begin} found. */
    enum Status {
        /** This caller is to do the work, and then complete or abandon it. */
        STARTED,
        /** Another caller is doing it. */
        RUNNING,
        /** It was done, and its result is stored. */
        COMPLETED
    }

    /** One caller's try at the work. Only one that {@code STARTED} can be completed, extended or abandoned. */
    interface Attempt {
        /** Returns what the caller found. */
        Status status();

        /** Returns the stored result, if the status is {@code COMPLETED}. */
        Optional<byte[]> result();

        /**
         * Stores the result for the window. Returns false if the timeout has passed and another caller has the key. If
         * it throws, call it again: a repeat returns true, and keeps the first result.
         */
        boolean complete(byte[] result);

        /** Starts the timeout again. Returns false if this attempt is no longer running. */
        boolean extend(Duration timeout);

        /** Lets the next caller start the work, if this attempt is still running. If it throws, Baton goes on trying. */
        void abandon();

        /** Returns the asynchronous form. */
        Async async();

        /** The operations of an {@link Attempt}, without blocking. */
        interface Async {
            /** As {@link Attempt#complete}. */
            CompletableFuture<Boolean> complete(byte[] result);

            /** As {@link Attempt#extend}. */
            CompletableFuture<Boolean> extend(Duration timeout);

            /** As {@link Attempt#abandon}. */
            CompletableFuture<@Nullable Void> abandon();
        }
    }

    /** The operations of a {@link Deduplicator}, without blocking. */
    interface Async {
        /** As {@link Deduplicator#firstSeen}. */
        CompletableFuture<Boolean> firstSeen(String key);

        /** As {@link Deduplicator#begin}. */
        CompletableFuture<Attempt> begin(String key, Duration timeout);
    }
}
