package dev.baton.fleet;

import dev.baton.WaitInterruptedException;
import dev.baton.lock.LockTimeoutException;
import dev.baton.queue.PayloadException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * A shared cache in which one caller in the fleet computes a missing value, while the others wait for it. A key is any
 * text of 1 byte to 1 KiB.
 *
 * @param <T> the values' type
 */
public interface ComputeOnce<T> {
    /** Returns this cache's name. */
    String name();

    /**
     * Returns the key's value. If it has none and nobody is computing it, {@code computation} runs on this thread, and
     * its result is stored. If the caller that computes fails or dies, one of those that wait takes over.
     *
     * <p>What {@code computation} throws goes to its own caller alone, and is not stored. That caller also gets a result
     * that could not be stored, because the key was forgotten meanwhile or the server failed.
     *
     * @param wait how long to wait for others' computations, which may be zero. It does not limit the caller's own
     * @param computation must not return null, or a value that encodes to more than {@code maxPayloadBytes}
     * @throws LockTimeoutException if another was still computing when the wait ran out
     * @throws WaitInterruptedException if the thread is interrupted while it waits
     * @throws PayloadException if the codec cannot decode the stored value
     */
    T get(String key, Duration wait, Supplier<? extends T> computation);

    /** Returns the key's value if it has one. It does not wait for a computation. */
    Optional<T> getIfPresent(String key);

    /**
     * Removes the key's value. A computation that has begun cannot store its result, and no other caller gets that. So
     * change the source first, and then forget the key.
     *
     * @return whether there was a value or a computation. One that has failed or died counts for two terms more
     */
    boolean forget(String key);

    /** Returns the asynchronous form. */
    Async<T> async();

    /**
     * The operations of a {@link ComputeOnce}, without blocking.
     *
     * @param <T> the values' type
     */
    interface Async<T> {
        /**
         * As {@link ComputeOnce#get}, with a computation that starts on the executor. Cancelling the future ends the
         * wait. A computation that has started goes on, and its result is stored.
         */
        CompletableFuture<T> get(
                String key, Duration wait, Supplier<? extends CompletionStage<? extends T>> computation);

        /** As {@link ComputeOnce#getIfPresent}. */
        CompletableFuture<Optional<T>> getIfPresent(String key);

        /** As {@link ComputeOnce#forget}. */
        CompletableFuture<Boolean> forget(String key);
    }
}
