package dev.baton.bench;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Connection;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Pattern;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.redisson.config.ReadMode;
import org.redisson.config.SentinelServersConfig;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;

/** The servers of one workload, and the clients that are opened on them. */
final class Bed implements AutoCloseable {
    static final List<String> DRIVERS = List.of("jedis", "lettuce", "redisson");
    private static final int CONNECTIONS = 64;
    private static final Pattern SLOW_SCRIPT = Pattern.compile("latency_percentiles_usec_evalsha:.*p99\\.9=([\\d.]+)");

    /** How the clients reach the servers. */
    enum Layout {
        LOOPBACK,
        DELAYED,
        CLUSTER,
        REPLICATED
    }

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Deployment deployment;
    private final boolean cluster;
    private final boolean replicated;
    private final int port;

    Bed(Layout layout) {
        cluster = layout == Layout.CLUSTER;
        replicated = layout == Layout.REPLICATED;
        deployment = closing(Deployment.start(
                switch (layout) {
                    case CLUSTER -> Endpoint.Topology.CLUSTER;
                    case REPLICATED -> Endpoint.Topology.SENTINEL;
                    case LOOPBACK, DELAYED -> Endpoint.Topology.STANDALONE;
                }));
        command("CONFIG", "SET", "appendonly", "no");
        port = layout == Layout.DELAYED ? closing(new Delay(server().port())).port() : server().port();
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    Server server() {
        return deployment.dataNodes().get(0);
    }

    /** Returns the port at which a client finds a key. */
    int portOf(String key) {
        return cluster ? deployment.primary(key).port() : port;
    }

    void command(String... words) {
        deployment.dataNodes().forEach(node -> node.command(words));
    }

    /** Receipts follow the pace of calls, not the size of the data, and are gone within seconds. */
    void removeReceipts() {
        removeKeys("*:receipt:*");
    }

    void removeKeys(String pattern) {
        for (Server node : deployment.dataNodes()) {
            try (Connection connection = node.connect()) {
                for (Object key : (List<?>) requireNonNull(connection.command("KEYS", pattern))) {
                    connection.command("DEL", String.valueOf(key));
                }
            }
        }
    }

    /** Returns the sum, over all servers, of the INFO fields that match a pattern. */
    double info(String field) {
        Pattern line = Pattern.compile("(?m)^(?:" + field + ")([\\d.]+)");
        return deployment.dataNodes().stream()
                .flatMap(node -> line.matcher(node.text("INFO", "all")).results())
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .sum();
    }

    double cpuSeconds() {
        return info("used_cpu_sys:|used_cpu_user:");
    }

    void resetStatistics() {
        command("CONFIG", "RESETSTAT");
    }

    /** Returns a script's time at p99.9 since the statistics were reset, on the slowest server. Redis 6.2 does not say. */
    OptionalDouble slowScriptMillis() {
        return deployment.dataNodes().stream()
                .flatMap(node ->
                        SLOW_SCRIPT.matcher(node.text("INFO", "latencystats")).results())
                .mapToDouble(found -> Double.parseDouble(found.group(1)) / 1000)
                .max();
    }

    /** Returns the newest entries of each server's slow log. */
    List<List<?>> slowLog(int most) {
        return deployment.dataNodes().stream()
                .flatMap(node ->
                        ((List<?>) requireNonNull(node.command("SLOWLOG", "GET", Integer.toString(most)))).stream())
                .<List<?>>map(entry -> (List<?>) entry)
                .toList();
    }

    double memory() {
        return info("used_memory:");
    }

    String uri(String driver) {
        String server =
                replicated ? deployment.uri() : (cluster ? "redis-cluster://" : "redis://") + Server.HOST + ":" + port;
        return server + "?backend=" + driver;
    }

    Baton baton(String driver, DataLoss... accepted) {
        return closing(Baton.builder().uri(uri(driver)).acceptDataLoss(accepted).connect());
    }

    RedissonClient redisson() {
        Config config = new Config().setCodec(StringCodec.INSTANCE).setUseScriptCache(true);
        String address = "redis://" + Server.HOST + ":" + port;
        if (cluster) {
            config.useClusterServers().addNodeAddress(address);
        } else if (replicated) {
            // Its locks wait for the replica, unless that check is turned off.
            Endpoint sentinels = deployment.endpoint();
            SentinelServersConfig servers =
                    config.useSentinelServers().setMasterName(sentinels.name()).setReadMode(ReadMode.MASTER);
            sentinels
                    .addresses()
                    .forEach(each -> servers.addSentinelAddress("redis://" + Server.HOST + ":" + each.getPort()));
        } else {
            config.useSingleServer().setAddress(address);
        }
        RedissonClient client = Redisson.create(config);
        opened.push(client::shutdown);
        return client;
    }

    UnifiedJedis jedis() {
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(CONNECTIONS);
        pool.setMaxIdle(CONNECTIONS);
        HostAndPort address = new HostAndPort(Server.HOST, port);
        return closing(
                cluster
                        ? redis.clients.jedis.RedisClusterClient.builder()
                                .nodes(Set.of(address))
                                .poolConfig(pool)
                                .build()
                        : redis.clients.jedis.RedisClient.builder()
                                .hostAndPort(address)
                                .poolConfig(pool)
                                .build());
    }

    RedisClusterCommands<String, String> lettuce() {
        RedisURI uri = RedisURI.create(Server.HOST, port);
        return cluster
                ? closing(RedisClusterClient.create(uri)).connect().sync()
                : closing(RedisClient.create(uri)).connect().sync();
    }

    ProxyManager<byte[]> bucket4j() {
        RedisURI uri = RedisURI.create(Server.HOST, port);
        return (cluster
                        ? Bucket4jLettuce.casBasedBuilder(closing(RedisClusterClient.create(uri)))
                        : Bucket4jLettuce.casBasedBuilder(closing(RedisClient.create(uri))))
                .build();
    }

    RedisLockRegistry spring(RedisLockRegistry.RedisLockType type) {
        LettuceConnectionFactory factory = cluster
                ? new LettuceConnectionFactory(new RedisClusterConfiguration(List.of(Server.HOST + ":" + port)))
                : new LettuceConnectionFactory(Server.HOST, port);
        factory.afterPropertiesSet();
        opened.push(factory::destroy);
        RedisLockRegistry registry = new RedisLockRegistry(factory, "spring-" + type);
        registry.setRedisLockType(type);
        opened.push(registry::destroy);
        return registry;
    }

    @Override
    public void close() {
        for (AutoCloseable resource : opened) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Cannot close " + resource + ": " + e);
            }
        }
    }
}
