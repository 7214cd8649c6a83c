package dev.baton.drivers;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.Credentials;
import dev.baton.redisson.RedissonBaton;
import dev.baton.spi.Endpoint;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ReadMode;
import org.redisson.misc.RedisURI;

/** Sets up Redisson's clients as an application would. */
@SuppressWarnings("deprecation") // Redisson 3.50 has these settings only for each mode.
final class RedissonClients {
    private RedissonClients() {}

    static OwnClient open(ClientSettings settings) {
        return of(config(settings));
    }

    /** Returns a client that connects when it is first used. */
    static OwnClient lazy(ClientSettings settings) {
        return of(config(settings).setLazyInitialization(true));
    }

    static Config config(ClientSettings settings) {
        Endpoint endpoint = settings.endpoint();
        Config config = new Config();
        switch (endpoint.topology()) {
            // Redisson maps only the addresses that a Cluster announces, and none of a single server.
            case CLUSTER -> {
                var cluster = config.useClusterServers().addNodeAddress(uris(settings, true));
                setNatMapper(cluster, settings);
                configure(withFewConnections(cluster), settings);
            }
            case SENTINEL -> {
                var sentinels = config.useSentinelServers()
                        .addSentinelAddress(uris(settings, false))
                        .setMasterName(endpoint.name())
                        .setDatabase(endpoint.database())
                        .setCheckSentinelsList(false);
                endpoint.sentinelCredentials().ifPresent(login -> sentinels.setSentinelPassword(login.password()));
                setNatMapper(sentinels, settings);
                configure(withFewConnections(sentinels), settings);
            }
            default ->
                configure(
                        config.useSingleServer()
                                .setAddress(uris(settings, true)[0])
                                .setDatabase(endpoint.database())
                                .setConnectionMinimumIdleSize(1)
                                .setConnectionPoolSize(1),
                        settings);
        }
        return config;
    }

    /** Returns a client of the endpoint's addresses as a primary and its replicas. */
    static OwnClient replicated(ClientSettings settings) {
        Config config = new Config();
        configure(withFewConnections(config.useReplicatedServers().addNodeAddress(uris(settings, false))), settings);
        return of(config);
    }

    static OwnClient of(Config config) {
        RedissonClient client = Redisson.create(config.setNettyThreads(2).setThreads(2));
        // Redisson runs a script as it starts. After another command, its one connection no longer looks like Baton's.
        if (!config.isLazyInitialization()) {
            client.getKeys().count();
        }
        return new OwnClient(
                () -> RedissonBaton.wrap(client),
                () -> RedissonBaton.backend(client),
                () -> client.shutdown(0, 10, SECONDS));
    }

    private static BaseConfig<?> withFewConnections(BaseMasterSlaveServersConfig<?> config) {
        config.setReadMode(ReadMode.MASTER);
        config.setMasterConnectionMinimumIdleSize(1);
        config.setMasterConnectionPoolSize(1);
        return config;
    }

    private static void configure(BaseConfig<?> config, ClientSettings settings) {
        Endpoint endpoint = settings.endpoint();
        config.setTimeout((int) settings.commandTimeout().toMillis());
        endpoint.credentials().ifPresent(first -> {
            config.setPassword(first.password());
            config.setCredentialsResolver(server -> {
                if (isSentinel(server, endpoint)) {
                    return completedFuture(new org.redisson.config.Credentials());
                }
                Credentials login = endpoint.credentials().orElseThrow();
                return completedFuture(
                        new org.redisson.config.Credentials(login.user().orElse(null), login.password()));
            });
        });
        endpoint.sslContext().ifPresent(context -> config.setSslTrustManagerFactory(Clients.trust()));
    }

    private static boolean isSentinel(InetSocketAddress server, Endpoint endpoint) {
        return endpoint.topology() == Endpoint.Topology.SENTINEL
                && endpoint.addresses().stream().anyMatch(sentinel -> sentinel.getPort() == server.getPort());
    }

    /** The mapper's interface is in another package in Redisson 3. */
    private static void setNatMapper(Object config, ClientSettings settings) {
        Method setter = Stream.of(config.getClass().getMethods())
                .filter(method -> method.getName().equals("setNatMapper"))
                .findFirst()
                .orElseThrow();
        Object mapper = Proxy.newProxyInstance(
                Redisson.class.getClassLoader(), setter.getParameterTypes(), (proxy, method, arguments) -> {
                    RedisURI announced = (RedisURI) arguments[0];
                    InetSocketAddress mapped = settings.map(announced.getHost(), announced.getPort());
                    return new RedisURI(announced.getScheme(), mapped.getHostString(), mapped.getPort());
                });
        try {
            setter.invoke(config, mapper);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String[] uris(ClientSettings settings, boolean mapped) {
        String scheme = settings.endpoint().sslContext().isPresent() ? "rediss://" : "redis://";
        return settings.endpoint().addresses().stream()
                .map(address -> mapped ? settings.mapping().apply(address) : address)
                .map(address -> scheme + address.getHostString() + ":" + address.getPort())
                .toArray(String[]::new);
    }
}
