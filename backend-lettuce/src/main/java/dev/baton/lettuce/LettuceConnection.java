package dev.baton.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import dev.baton.routing.Failures;
import dev.baton.spi.MaybeSentException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A Lettuce connection to one server. */
final class LettuceConnection implements Connection {
    /** Completes when a {@link #close} has ended. */
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private final StatefulConnection<byte[], byte[]> connection;

    LettuceConnection(StatefulConnection<byte[], byte[]> connection) {
        this.connection = connection;
    }

    @Override
    public CompletableFuture<List<Object>> send(Command command) {
        AsyncCommand<byte[], byte[], List<Object>> call = encode(command.name(), command.words());
        if (command.asking()) {
            connection.dispatch(List.of(encode("ASKING", List.of()), call));
        } else {
            connection.dispatch(call);
        }
        return call;
    }

    private static AsyncCommand<byte[], byte[], List<Object>> encode(String name, List<byte[]> words) {
        CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        words.forEach(args::add);
        return new AsyncCommand<>(new io.lettuce.core.protocol.Command<>(
                CommandType.valueOf(name), new NestedMultiOutput<>(ByteArrayCodec.INSTANCE), args));
    }

    @Override
    public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
        var subscriber = (StatefulRedisPubSubConnection<byte[], byte[]>) connection;
        subscriber.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] from, byte[] message) {
                listener.accept(message);
            }
        });
        return subscriber.async().subscribe(channel.getBytes(US_ASCII)).toCompletableFuture();
    }

    @Override
    public RuntimeException translate(Throwable failure) {
        return failure instanceof RedisCommandExecutionException
                ? Failures.serverError(String.valueOf(failure.getMessage()))
                : new MaybeSentException("Lettuce has no reply: " + Failures.root(failure), failure);
    }

    @Override
    public void onLost(Runnable action) {
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> lost) {
                action.run();
            }
        });
        if (!connection.isOpen()) {
            action.run();
        }
    }

    @Override
    public void close() {
        connection.closeAsync().whenComplete((done, failure) -> closed.complete(true));
    }
}
