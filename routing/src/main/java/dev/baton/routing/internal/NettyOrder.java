package dev.baton.routing.internal;

import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection's commands in the order in which they are sent. Netty queues a write from another thread, but makes one
 * from the channel's own event loop at once. So a command that is sent on getting a reply would overtake those in the queue,
 * such as the release that must go before an acquire.
 */
public final class NettyOrder {
    private NettyOrder() {}

    /** Has a command join the queue of its channel's event loop, which is null while it is unknown. */
    @SuppressWarnings("exports") // Only the backends that have Netty call it.
    public static <T> CompletableFuture<T> sendInTurn(
            @Nullable EventExecutor loop, Supplier<CompletableFuture<T>> send) {
        return loop != null && loop.inEventLoop() ? sendTogether(loop, send) : send.get();
    }

    /** Has several writes join that queue as one task, so that no other thread's write comes between them. */
    @SuppressWarnings("exports") // Only the backends that have Netty call it.
    public static <T> CompletableFuture<T> sendTogether(
            @Nullable EventExecutor loop, Supplier<CompletableFuture<T>> send) {
        return loop == null
                ? send.get()
                : CompletableFuture.supplyAsync(send, loop).thenCompose(Function.identity());
    }
}
