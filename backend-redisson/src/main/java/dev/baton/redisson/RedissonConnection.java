package dev.baton.redisson;

import dev.baton.routing.Command;
import dev.baton.routing.Connection;
import dev.baton.routing.internal.NettyOrder;
import dev.baton.spi.ServerErrorException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.redisson.client.BaseRedisPubSubListener;
import org.redisson.client.ChannelName;
import org.redisson.client.RedisConnection;
import org.redisson.client.RedisPubSubConnection;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.client.handler.CommandPubSubDecoder;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.CommandsData;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.client.protocol.pubsub.PubSubType;

/** A low-level Redisson connection to one server. */
final class RedissonConnection implements Connection {
    /** Completes when a {@link #close} has ended. */
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private final RedisConnection connection;

    RedissonConnection(RedisConnection connection) {
        this.connection = connection;
    }

    @Override
    public CompletableFuture<List<Object>> send(Command command) {
        return NettyOrder.sendInTurn(connection.getChannel().eventLoop(), () -> write(command));
    }

    private CompletableFuture<List<Object>> write(Command command) {
        // Typed loosely, because a status such as OK comes as a string.
        CompletableFuture<Object> reply = new CompletableFuture<>();
        var call = new CommandData<>(
                reply,
                ByteArrayCodec.INSTANCE,
                Protocol.encode(command),
                command.arguments().toArray());
        if (command.asking()) {
            List<CommandData<?, ?>> pair = List.of(connection.create(null, RedisCommands.ASKING), call);
            failIfUnwritten(connection.send(new CommandsData(new CompletableFuture<>(), pair, false, false)), reply);
        } else {
            failIfUnwritten(connection.send(call), reply);
        }
        return reply.handle((value, failure) -> {
            if (failure != null) {
                throw Protocol.translate(failure);
            }
            return Protocol.decode(value);
        });
    }

    @Override
    public CompletableFuture<?> subscribe(String channel, Consumer<byte[]> listener) {
        RedisPubSubConnection subscriber = (RedisPubSubConnection) connection;
        ChannelName name = new ChannelName(channel);
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        subscriber.addListener(name, new BaseRedisPubSubListener() {
            @Override
            public void onStatus(PubSubType type, CharSequence from) {
                confirmed.complete(null);
            }

            @Override
            public void onMessage(CharSequence from, Object message) {
                listener.accept((byte[]) message);
            }
        });
        // Redisson only logs most refusals, such as NOPERM for the channel, and would leave the future open.
        connection
                .getChannel()
                .pipeline()
                .replace(
                        CommandPubSubDecoder.class,
                        "decoder",
                        new CommandPubSubDecoder(connection.getRedisClient().getConfig()) {
                            @Override
                            protected void onError(Channel on, String error) {
                                confirmed.completeExceptionally(new ServerErrorException(error, null));
                            }
                        });
        failIfUnwritten(subscriber.subscribe(confirmed, ByteArrayCodec.INSTANCE, name), confirmed);
        return confirmed.exceptionally(failure -> {
            throw failure instanceof ServerErrorException refusal ? refusal : Protocol.translate(failure);
        });
    }

    private static void failIfUnwritten(ChannelFuture write, CompletableFuture<?> reply) {
        write.addListener(written -> {
            if (!written.isSuccess()) {
                reply.completeExceptionally(written.cause());
            }
        });
    }

    @Override
    public void onLost(Runnable action) {
        connection.getChannel().closeFuture().addListener(ended -> action.run());
    }

    @Override
    public void close() {
        ChannelFuture closing = connection.closeAsync();
        if (closing.isDone()) {
            // A listener would need the event loop, which the application may have stopped.
            closed.complete(true);
        } else {
            closing.addListener(ended -> closed.complete(true));
        }
    }
}
