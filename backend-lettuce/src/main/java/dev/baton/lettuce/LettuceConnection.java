package dev.baton.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import dev.baton.routing.internal.Failures;
import dev.baton.routing.internal.NettyOrder;
import dev.baton.spi.ServerErrorException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Lettuce connection to one server. */
final class LettuceConnection implements Connection {
    /** Completes when a {@link #close} has ended. */
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private final StatefulConnection<byte[], byte[]> connection;

    /** Lettuce does not show its channel, so this is learned from the first reply. */
    private volatile @Nullable EventExecutor eventLoop;

    LettuceConnection(StatefulConnection<byte[], byte[]> connection) {
        this.connection = connection;
        connection.setTimeout(Duration.ZERO); // No limit, as for an UntimedCommand.
    }

    @Override
    public CompletableFuture<List<Object>> send(Command command) {
        // Lettuce writes the commands of a list one by one.
        return command.asking()
                ? NettyOrder.sendTogether(eventLoop, () -> dispatch(command))
                : NettyOrder.sendInTurn(eventLoop, () -> dispatch(command));
    }

    private CompletableFuture<List<Object>> dispatch(Command command) {
        AsyncCommand<byte[], byte[], List<Object>> call = encode(command.name(), command.arguments());
        if (command.asking()) {
            connection.dispatch(List.of(encode("ASKING", List.of()), call));
        } else {
            connection.dispatch(call);
        }
        return call.exceptionallyCompose(LettuceConnection::translate);
    }

    private AsyncCommand<byte[], byte[], List<Object>> encode(String name, List<byte[]> words) {
        CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        words.forEach(args::add);
        return new UntimedCommand(new io.lettuce.core.protocol.Command<>(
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
        return subscriber
                .async()
                .subscribe(channel.getBytes(US_ASCII))
                .toCompletableFuture()
                .exceptionallyCompose(LettuceConnection::translate);
    }

    private static <T> CompletableFuture<T> translate(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? Failures.root(failure) : failure;
        return CompletableFuture.failedFuture(
                cause instanceof RedisCommandExecutionException
                        ? new ServerErrorException(String.valueOf(cause.getMessage()), null)
                        : failure);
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

    /** Baton's call timeout decides when a call is given up, and not the command timeout of the application's client. */
    private final class UntimedCommand extends AsyncCommand<byte[], byte[], List<Object>> {
        UntimedCommand(RedisCommand<byte[], byte[], List<Object>> command) {
            super(command);
        }

        @Override
        public void complete() {
            if (eventLoop == null) {
                eventLoop = ThreadExecutorMap.currentExecutor();
            }
            super.complete();
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            return !(failure instanceof RedisCommandTimeoutException) && super.completeExceptionally(failure);
        }
    }
}
