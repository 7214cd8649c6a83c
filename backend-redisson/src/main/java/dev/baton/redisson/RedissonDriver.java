package dev.baton.redisson;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.routing.Connection;
import dev.baton.routing.Driver;
import dev.baton.routing.internal.NettyChannels;
import dev.baton.routing.internal.NettyConnections;
import dev.baton.spi.Endpoint;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.redisson.client.NettyHook;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisClientConfig;
import org.redisson.client.RedisConnection;
import org.redisson.misc.RedisURI;

/** Redisson's low-level client. A whole {@code RedissonClient} starts a thread that would keep the JVM alive. */
final class RedissonDriver implements Driver {
    private static final int THREADS = 2;

    @SuppressWarnings("deprecation") // Its successor is missing from Netty 4.1.
    private final EventLoopGroup group =
            new NioEventLoopGroup(THREADS, new DefaultThreadFactory("baton-redisson", true));

    private final Timer timer = new HashedWheelTimer(new DefaultThreadFactory("baton-redisson-timer", true));
    private final NettyConnections connections = new NettyConnections();
    private final Endpoint endpoint;

    RedissonDriver(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public Connection connect(InetSocketAddress address, boolean forSubscribing) {
        return connections.open(() -> open(settings(address), forSubscribing), open -> open.closed);
    }

    private RedisClientConfig settings(InetSocketAddress address) {
        return new RedisClientConfig()
                .setAddress(address, new RedisURI("redis", address.getHostString(), address.getPort()))
                .setGroup(group)
                .setExecutor(group)
                .setTimer(timer)
                .setResolverGroup(DefaultAddressResolverGroup.INSTANCE)
                .setConnectTimeout((int) Math.min(endpoint.timeout().toMillis(), Integer.MAX_VALUE))
                .setTcpNoDelay(true)
                .setNettyHook(new NettyHook() {
                    @Override
                    public void afterBoostrapInitialization(Bootstrap bootstrap) {}

                    @Override
                    public void afterChannelInitialization(Channel channel) {
                        NettyChannels.prepare(channel, endpoint);
                        connections.add(channel);
                    }
                });
    }

    static CompletableFuture<RedissonConnection> open(RedisClientConfig settings, boolean forSubscribing) {
        RedisClient client = RedisClient.create(settings.setNettyHook(new WithoutWatchdog(settings.getNettyHook())));
        CompletableFuture<? extends RedisConnection> connected =
                (forSubscribing ? client.connectPubSubAsync() : client.connectAsync()).toCompletableFuture();
        return connected.thenApply(RedissonConnection::new);
    }

    @Override
    public void close() {
        connections.close(() -> endOfPresentTasks().thenRun(() -> {
            group.shutdownGracefully(0, 1, SECONDS);
            timer.stop();
        }));
    }

    /** The task in which Redisson reports how an attempt to connect has ended goes on to use another loop. */
    private CompletableFuture<?> endOfPresentTasks() {
        return CompletableFuture.allOf(StreamSupport.stream(group.spliterator(), false)
                .map(loop -> CompletableFuture.runAsync(() -> {}, loop))
                .toArray(CompletableFuture<?>[]::new));
    }
}
