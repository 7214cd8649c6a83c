package dev.baton.routing;

import dev.baton.spi.ServerErrorException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A driver's open connection. No method waits for the network, and a future need not complete once it is lost. */
public interface Connection {
    /**
     * Sends a command. An array becomes a list of {@link Long}, {@code byte[]} and lists, and a value a list of one.
     */
    CompletableFuture<List<Object>> send(Command command);

    /** Subscribes, on a connection that was opened for it, and completes when the server has confirmed. */
    CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener);

    /** Translates a failure of this driver's, to a {@link ServerErrorException} if it is the server's reply. */
    RuntimeException translate(Throwable failure);

    /** Runs the action when the connection is lost, or now if it is lost already. */
    void onLost(Runnable action);

    /** Starts to close the connection. */
    void close();
}
