package dev.baton.redisson;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.redisson.RedissonTopic;
import org.redisson.api.RTopic;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.command.CommandAsyncExecutor;

/**
 * The application's Redisson client, seen as one connection that is never lost. It goes in below {@code RScript} and
 * {@code getTopic}, where a {@code NameMapper} would rename keys and channels, and hide them from other clients.
 */
final class WrappedConnection implements Connection {
    private final CommandAsyncExecutor client;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    WrappedConnection(CommandAsyncExecutor client) {
        this.client = client;
        // A lazy client connects here, where blocking is allowed.
        client.getConnectionManager().getEntrySet();
    }

    @Override
    public CompletableFuture<List<Object>> send(Command command) {
        if (command.name().equals("PING")) {
            return CompletableFuture.completedFuture(List.of()); // Redisson watches its own subscriptions.
        }
        byte[] key = command.words().get(Command.FIRST_KEY);
        return client.writeAsync(
                        key,
                        ByteArrayCodec.INSTANCE,
                        Protocol.encode(command),
                        command.words().toArray())
                .toCompletableFuture()
                .thenApply(Protocol::decode);
    }

    @Override
    public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
        RTopic topic = RedissonTopic.createRaw(ByteArrayCodec.INSTANCE, client, channel);
        return topic.addListenerAsync(byte[].class, (from, message) -> listener.accept(message))
                .toCompletableFuture()
                .thenAccept(id -> closed.thenRun(() -> topic.removeListenerAsync(id)));
    }

    @Override
    public RuntimeException translate(Throwable failure) {
        return Protocol.translate(failure);
    }

    @Override
    public void onLost(Runnable action) {}

    @Override
    public void close() {
        closed.complete(null);
    }
}
