package dev.baton.counter;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A shared {@code long} that starts at zero and never expires. Its operations are linearizable, and each takes effect
 * at most once, however often it is sent.
 */
public interface DistributedCounter {
    /** Returns this counter's name. */
    String name();

    /** Returns the value. */
    long get();

    /** Replaces the value. */
    void set(long value);

    /**
     * Adds {@code delta}, which may be negative, and returns the new value.
     *
     * @throws CounterOverflowException if the sum is not a {@code long}. The value is unchanged
     */
    long add(long delta);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link DistributedCounter}, without blocking. */
    interface Async {
        /** As {@link DistributedCounter#get}. */
        CompletableFuture<Long> get();

        /** As {@link DistributedCounter#set}. */
        CompletableFuture<@Nullable Void> set(long value);

        /** As {@link DistributedCounter#add}. */
        CompletableFuture<Long> add(long delta);
    }
}
