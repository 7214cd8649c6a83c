package dev.baton.routing;

import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One open connection to one server. It never reconnects, sends nothing twice, and needs no timeout: when it is lost or
 * silent, it is closed and replaced.
 *
 * <p>Any number of threads call it at once, the threads that complete its futures included, so no method waits for the
 * network. A future fails with {@link ServerErrorException} for the server's error reply. Any other failure means that
 * the command may have been sent, and its message must not repeat the arguments, which may be a password. A future need
 * not complete once the connection is lost.
 */
public interface Connection {
    /**
     * Sends a command, without waiting for the replies to earlier ones. Commands go in the order of the calls, also when
     * one is made by the thread that completes the replies.
     *
     * @return the items of an array, or else a list of the one value. An item is a {@link Long}, a {@code byte[]} for a
     *     string or a status, a list of items, or null
     */
    CompletableFuture<List<Object>> send(Command command);

    /**
     * Sends {@code SUBSCRIBE}, and completes when the server has confirmed it. It is called once, on a connection that
     * was opened for it. The only command that follows is {@code PING}, whose future must complete, with any list.
     *
     * @param channel an ASCII name
     * @param listener takes each message's bytes, and returns quickly
     */
    CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener);

    /** Runs the action when the connection is lost, or now if it is lost already. It is called once. */
    void onLost(Runnable action);

    /** Starts to close the connection, and drops what is not yet written. It is called once, even after a loss. */
    void close();
}
