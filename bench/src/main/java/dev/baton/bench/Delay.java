package dev.baton.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.tck.server.Server;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;

/** A loopback proxy that holds each request for a millisecond. */
final class Delay implements AutoCloseable {
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel listener;

    Delay(int serverPort) {
        listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel client) {
                        var connecting = new Bootstrap()
                                .group(loop)
                                .channel(NioSocketChannel.class)
                                .handler(new Relay(client, 0))
                                .connect(Server.HOST, serverPort);
                        client.pipeline().addLast(new Relay(connecting.channel(), 1));
                        connecting.addListener(connected -> client.config().setAutoRead(true));
                    }
                })
                .bind(Server.HOST, 0)
                .syncUninterruptibly()
                .channel();
    }

    int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, SECONDS);
    }

    private static final class Relay extends ChannelInboundHandlerAdapter {
        private final Channel to;
        private final int millis;

        Relay(Channel to, int millis) {
            this.to = to;
            this.millis = millis;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            to.eventLoop().schedule(() -> to.writeAndFlush(bytes), millis, MILLISECONDS);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            to.close();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
            context.close();
        }
    }
}
