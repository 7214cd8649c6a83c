package dev.baton.acceptance;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.jedis.JedisBaton;
import dev.baton.lettuce.LettuceBaton;
import dev.baton.lock.Lease;
import dev.baton.redisson.RedissonBaton;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Guard;
import dev.baton.tck.server.Server;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;

/** Baton on a client that the application has, with that client's password, and leaving it open. */
@ParameterizedClass
@EnumSource(names = {"STANDALONE", "SENTINEL", "CLUSTER"})
class WrappedClientsTest {
    private static final Map<Endpoint.Topology, Deployment> SERVERS = new EnumMap<>(Endpoint.Topology.class);

    private final Endpoint endpoint;
    private final int port;

    WrappedClientsTest(Endpoint.Topology topology) {
        endpoint = SERVERS.computeIfAbsent(topology, absent -> Deployment.start(topology, Guard.PASSWORD))
                .endpoint();
        port = endpoint.addresses().get(0).getPort();
    }

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(Deployment::close);
    }

    private static void use(Baton.Builder builder, String prefix) {
        try (Baton baton = builder.keyPrefix(prefix).callTimeout(ofSeconds(20)).connect()) {
            for (String name : List.of("a", "b", "c")) {
                Lease first = baton.lock(name).acquire();
                var waiter = baton.lock(name).async().acquire();
                assertThat(List.of(first.release(), waiter.join().release())).containsOnly(true);
                baton.counter(name).set(7);
            }
            baton.scripts().preload();
        }
    }

    @Test
    void jedis() {
        var login = DefaultJedisClientConfig.builder().password(Server.PASSWORD).build();
        HostAndPort address = new HostAndPort(Server.HOST, port);
        try (UnifiedJedis client = switch (endpoint.topology()) {
            case CLUSTER ->
                redis.clients.jedis.RedisClusterClient.builder()
                        .nodes(Set.of(address))
                        .clientConfig(login)
                        .build();
            case SENTINEL ->
                RedisSentinelClient.builder()
                        .masterName(endpoint.name())
                        .sentinels(Set.of(address))
                        .sentinelClientConfig(DefaultJedisClientConfig.builder()
                                .password(Server.SENTINEL_PASSWORD)
                                .build())
                        .clientConfig(login)
                        .build();
            default ->
                redis.clients.jedis.RedisClient.builder()
                        .hostAndPort(address)
                        .clientConfig(login)
                        .build();
        }) {
            use(JedisBaton.wrap(client), "j");
            assertThat(client.get("j:v1:counter:{a}")).isEqualTo("7");
        }
    }

    @Test
    void lettuce() {
        RedisURI.Builder uri = endpoint.topology() == SENTINEL
                ? RedisURI.builder()
                        .withSentinelMasterId(endpoint.name())
                        .withSentinel(RedisURI.Builder.redis(Server.HOST, port)
                                .withPassword(Server.SENTINEL_PASSWORD.toCharArray())
                                .build())
                : RedisURI.Builder.redis(Server.HOST, port);
        uri.withPassword(Server.PASSWORD.toCharArray());
        if (endpoint.topology() == CLUSTER) {
            try (var client = RedisClusterClient.create(uri.build())) {
                use(LettuceBaton.wrap(client), "l");
                assertThat(client.connect().sync().get("l:v1:counter:{a}")).isEqualTo("7");
            }
        } else {
            try (var client = io.lettuce.core.RedisClient.create(uri.build())) {
                use(LettuceBaton.wrap(client), "l");
                assertThat(client.connect().sync().get("l:v1:counter:{a}")).isEqualTo("7");
            }
        }
    }

    @Test
    void redissonAndTheBridgeFromItsLock() throws Exception {
        Config config = new Config().setPassword(Server.PASSWORD);
        String address = "redis://" + Server.HOST + ":" + port;
        switch (endpoint.topology()) {
            case CLUSTER -> config.useClusterServers().addNodeAddress(address);
            case SENTINEL ->
                config.useSentinelServers()
                        .setMasterName(endpoint.name())
                        .setSentinelPassword(Server.SENTINEL_PASSWORD)
                        .setCheckSentinelsList(false)
                        .addSentinelAddress(address);
            default -> config.useSingleServer().setAddress(address);
        }
        RedissonClient client = Redisson.create(config);
        try (Baton baton = RedissonBaton.wrap(client).callTimeout(ofSeconds(20)).connect()) {
            use(RedissonBaton.wrap(client), "r");
            assertThat(client.getAtomicLong("r:v1:counter:{a}").get()).isEqualTo(7);
            Lock bridge = baton.lock("job").bridge(client.getLock("job"));
            requireExclusive(client.getLock("job"), bridge);
            requireExclusive(baton.lock("job").asLock(), bridge);
        } finally {
            client.shutdown();
        }
    }

    private static void requireExclusive(Lock... fleet) {
        int[] total = {0};
        Stream.of(fleet)
                .map(lock -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 30; i++) {
                                lock.lock();
                                try {
                                    int read = total[0];
                                    Eventually.sleep(ofMillis(1));
                                    total[0] = read + 1;
                                } finally {
                                    lock.unlock();
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(total[0]).isEqualTo(30 * fleet.length);
    }
}
