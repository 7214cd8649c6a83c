package dev.baton.lettuce;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.ConfigurationException;
import dev.baton.spi.Backend;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Guard;
import dev.baton.tck.server.Server;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.Transports;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LettuceBatonTest {
    private static RedisURI uri(Deployment servers, String password) {
        int port = servers.endpoint().addresses().get(0).getPort();
        return RedisURI.Builder.redis(Server.HOST, port)
                .withPassword(password.toCharArray())
                .build();
    }

    @Test
    void aWrongPasswordIsNamedAlthoughLettuceLosesTheFirstRefusal() {
        AtomicInteger connections = new AtomicInteger();
        NettyCustomizer losingOne = new NettyCustomizer() {
            @Override
            public void afterChannelInitialized(Channel channel) {
                if (connections.incrementAndGet() == 1) {
                    channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                        @Override
                        public void channelRead(ChannelHandlerContext context, Object refusal) {
                            ReferenceCountUtil.release(refusal);
                            context.close();
                        }
                    });
                }
            }
        };
        ClientResources resources =
                ClientResources.builder().nettyCustomizer(losingOne).build();
        try (Deployment server = Deployment.start(STANDALONE, Guard.PASSWORD);
                RedisClient client = RedisClient.create(resources, uri(server, "wrong"))) {
            assertThatThrownBy(LettuceBaton.wrap(client).callTimeout(ofSeconds(20))::connect)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("WRONGPASS");
            assertThat(connections).hasValueGreaterThan(1);
        } finally {
            resources.shutdown();
        }
    }

    @Test
    void aClusterClientsThreadsEndWhenItIsShutDownRightAfterBaton() throws InterruptedException {
        EventLoopGroup loops;
        try (Deployment cluster = Deployment.start(CLUSTER, Guard.PASSWORD);
                RedisClusterClient client = RedisClusterClient.create(uri(cluster, Server.PASSWORD));
                Backend backend = LettuceBaton.backend(client)) {
            backend.eval("return {}", List.of(new byte[1]), List.of()).join();
            var lender = client.getResources().eventLoopGroupProvider();
            loops = lender.allocate(Transports.eventLoopGroupClass());
            lender.release(loops, 0, 1, SECONDS).sync();
            // Busy threads close the connections late.
            loops.forEach(loop -> loop.execute(() -> Eventually.sleep(ofMillis(300))));
        }
        assertThat(loops.awaitTermination(20, SECONDS)).isTrue();
    }
}
