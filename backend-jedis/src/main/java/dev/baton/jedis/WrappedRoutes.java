package dev.baton.jedis;

import static java.util.Objects.requireNonNull;

import dev.baton.ConfigurationException;
import dev.baton.spi.NotSentException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisSentinelPool;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;
import redis.clients.jedis.util.Pool;

/**
 * Reaches the servers of an application's client, on connections that its pools' factories make.
 *
 * <p>Those have all the client's settings, yet never belong to the pool. So a busy application cannot starve a lease's
 * renewal, and a subscription cannot starve the application. Jedis has no public way to the three fields read here. Its
 * public calls would wait for the pool, send a call twice on Cluster, and make a silent connection impossible to close.
 */
final class WrappedRoutes {
    private WrappedRoutes() {}

    static Routes of(UnifiedJedis client) {
        ConnectionProvider provider = (ConnectionProvider) read(UnifiedJedis.class, "provider", client);
        if (provider instanceof ClusterConnectionProvider cluster) {
            return new ClusterRoutes(
                    cluster.getNodes().keySet().stream().map(HostAndPort::from).toList(),
                    address -> new ClusterMember(cluster, address));
        }
        if (provider instanceof SentineledConnectionProvider sentinels) {
            Field pool = field(SentineledConnectionProvider.class, "pool");
            return key -> new PoolServer(sentinels.getCurrentMaster(), (Pool<?>) requireNonNull(read(pool, sentinels)));
        }
        if (provider != null) {
            activePool(provider);
            return key -> activePool(provider);
        }
        throw withoutPool();
    }

    @SuppressWarnings("deprecation") // Applications still have these pools.
    static Routes of(Pool<Jedis> pool) {
        if (pool instanceof JedisSentinelPool sentinels) {
            return key -> new PoolServer(sentinels.getCurrentHostMaster(), pool);
        }
        Server server = new PoolServer("", pool);
        return key -> server;
    }

    private static Server activePool(ConnectionProvider provider) {
        Map.Entry<?, ?> only = provider.getConnectionMap().entrySet().iterator().next();
        if (only.getValue() instanceof Pool<?> pool) {
            return new PoolServer(only.getKey(), pool);
        }
        if (only.getValue() instanceof Connection borrowed) {
            borrowed.close();
        }
        throw withoutPool();
    }

    private static ConfigurationException withoutPool() {
        return new ConfigurationException(
                "This Jedis client has no connection pool. Wrap a pooled client, or give Baton.builder() a URI");
    }

    private record PoolServer(Object name, Pool<?> pool) implements Server {
        @Override
        public void connect(Wire wire) throws Exception {
            if (pool.isClosed()) {
                throw new NotSentException("The wrapped Jedis client is closed. Close Baton before it", null);
            }
            Object made = pool.getFactory().makeObject().getObject();
            Connection connection = made instanceof Jedis jedis ? jedis.getConnection() : (Connection) made;
            Socket socket = (Socket) requireNonNull(read(Connection.class, "socket", connection));
            wire.own(socket);
            wire.attach(socket);
        }

        @Override
        public String toString() {
            return name instanceof HostAndPort ? name.toString() : "the wrapped client's server";
        }
    }

    private record ClusterMember(ClusterConnectionProvider cluster, HostAndPort address) implements Server {
        @Override
        public void connect(Wire wire) throws Exception {
            Map<String, ? extends Pool<?>> pools = cluster.getNodes();
            if (pools.isEmpty()) {
                throw new NotSentException("The wrapped Jedis client is closed. Close Baton before it", null);
            }
            if (!pools.containsKey(address.toString())) {
                cluster.getConnection(address).close(); // This gives a new member its pool.
                pools = cluster.getNodes();
            }
            new PoolServer(address, requireNonNull(pools.get(address.toString()))).connect(wire);
        }

        @Override
        public String toString() {
            return address.toString();
        }
    }

    private static @Nullable Object read(Class<?> type, String name, Object owner) {
        return read(field(type, name), owner);
    }

    private static Field field(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw unsupported(e);
        }
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw unsupported(e);
        }
    }

    private static ConfigurationException unsupported(ReflectiveOperationException cause) {
        return new ConfigurationException(
                "Baton cannot wrap a client of this Jedis version. Use Jedis 6 to 8, or give Baton.builder() a URI",
                cause);
    }
}
