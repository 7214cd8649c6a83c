package dev.baton.spi;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Backend} that can listen on a channel. Without it, waiters learn of their turn only by polling. */
public interface Subscriber {
    /**
     * Sends {@code SUBSCRIBE}, without waiting for the network. The future completes once the server has confirmed it,
     * and fails as a {@link Backend}'s calls do.
     *
     * <p>After a failure nothing is subscribed, and core calls this again later with the same channel. After a success
     * core never calls it again, and the backend subscribes anew after each lost connection or failover, until it is
     * closed. Messages may be lost meanwhile.
     *
     * @param channel an ASCII name
     * @param listener takes each message's bytes, on any thread, and returns quickly
     */
    CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener);
}
