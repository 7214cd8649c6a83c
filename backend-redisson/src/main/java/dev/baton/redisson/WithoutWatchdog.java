package dev.baton.redisson;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import org.redisson.client.NettyHook;
import org.redisson.client.handler.ConnectionWatchdog;

/**
 * Takes Redisson's watchdog off Baton's connections. It would reconnect one that is lost before Baton has heard of it, and
 * would tell the application's listener that the server is gone whenever Baton closes one.
 *
 * @param hook the one that the settings had, which may be the application's
 */
record WithoutWatchdog(NettyHook hook) implements NettyHook {
    @Override
    public void afterBoostrapInitialization(Bootstrap bootstrap) {
        hook.afterBoostrapInitialization(bootstrap);
    }

    @Override
    public void afterChannelInitialization(Channel channel) {
        channel.pipeline().remove(ConnectionWatchdog.class);
        hook.afterChannelInitialization(channel);
    }
}
