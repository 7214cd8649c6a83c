package dev.baton.jedis;

import dev.baton.ConfigurationException;
import dev.baton.spi.NotSentException;
import java.util.Map;
import java.util.function.Supplier;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.JedisSentinelPool;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/**
 * Reaches the servers of an application's client, on connections that its pools' factories make.
 *
 * <p>Those have all the client's settings, yet never belong to the pool. So a busy application cannot starve a lease's
 * renewal, a subscription cannot starve the application, and the client's own retries never send a call again.
 */
@SuppressWarnings("deprecation") // Applications still have JedisCluster and JedisSentinelPool.
final class WrappedRoutes {
    private WrappedRoutes() {}

    static Routes of(UnifiedJedis client) {
        if (client instanceof RedisClient standalone) {
            return ofPool(standalone.getPool());
        }
        if (client instanceof RedisSentinelClient sentinels) {
            return key -> {
                var primary = sentinels
                        .getPrimaryNodesConnectionMap()
                        .entrySet()
                        .iterator()
                        .next();
                return new PoolServer(primary.getKey(), primary.getValue());
            };
        }
        if (client instanceof RedisClusterClient cluster) {
            return ofCluster(cluster::getClusterNodes, cluster::refreshClusterTopology);
        }
        if (client instanceof JedisCluster cluster) {
            return ofCluster(cluster::getClusterNodes, cluster::refreshClusterTopology);
        }
        throw new ConfigurationException(
                "Baton cannot wrap a " + client.getClass().getName()
                        + ". Wrap a RedisClient, RedisSentinelClient or RedisClusterClient, or give Baton.builder() a URI");
    }

    static Routes ofPool(Pool<?> pool) {
        if (pool instanceof JedisSentinelPool sentinels) {
            return key -> new PoolServer(sentinels.getCurrentHostMaster(), pool);
        }
        Server server = new PoolServer("the wrapped client's server", pool);
        return key -> server;
    }

    private static Routes ofCluster(Supplier<Map<String, ConnectionPool>> pools, Runnable refresh) {
        if (pools.get().isEmpty()) {
            throw new ConfigurationException(
                    "The Jedis Cluster client knows no node. It is closed, or never connected");
        }
        return new ClusterRoutes(
                pools.get().keySet().stream().map(HostAndPort::from).toList(),
                address -> new ClusterMember(address.toString(), pools, refresh));
    }

    private static NotSentException clientClosed() {
        return new NotSentException("The wrapped Jedis client is closed. Close Baton before it", null);
    }

    private record PoolServer(Object name, Pool<?> pool) implements Server {
        @Override
        public Connection connect(Line line) throws Exception {
            if (pool.isClosed()) {
                throw clientClosed();
            }
            Object made = pool.getFactory().makeObject().getObject();
            Connection connection = made instanceof Jedis jedis ? jedis.getConnection() : (Connection) made;
            line.own(() -> {
                try {
                    connection.setSoTimeout(1); // Closing a TLS socket waits this long for the server.
                } finally {
                    connection.forceDisconnect();
                }
            });
            return connection;
        }

        @Override
        public String toString() {
            return name.toString();
        }
    }

    private record ClusterMember(String address, Supplier<Map<String, ConnectionPool>> pools, Runnable refresh)
            implements Server {
        @Override
        public Connection connect(Line line) throws Exception {
            if (pools.get().isEmpty()) {
                throw clientClosed();
            }
            if (!pools.get().containsKey(address)) {
                refresh.run();
            }
            Pool<?> pool = pools.get().get(address);
            if (pool == null) {
                throw new NotSentException("The wrapped Jedis client does not know the node " + address + " yet", null);
            }
            return new PoolServer(address, pool).connect(line);
        }

        @Override
        public String toString() {
            return address;
        }
    }
}
