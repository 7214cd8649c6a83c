package dev.baton.redisson;

import dev.baton.routing.Connection;
import dev.baton.routing.internal.Dialer;
import dev.baton.routing.internal.PendingConnections;
import dev.baton.spi.NotSentException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.redisson.api.NodeType;
import org.redisson.client.RedisClientConfig;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.ServiceManager;
import org.redisson.misc.RedisURI;

/**
 * Connects to single servers with the settings, and on the threads, of the application's client.
 *
 * @param configured the addresses in its settings. The first gives the scheme, and any login, for the other servers
 */
record ClientDialer(ConnectionManager manager, NodeType type, List<RedisURI> configured) implements Dialer {
    static InetSocketAddress address(RedisURI uri) {
        return InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort());
    }

    List<InetSocketAddress> addresses() {
        return configured.stream().map(ClientDialer::address).toList();
    }

    Connection connectToFirst(boolean forSubscribing, Duration timeout) {
        return connect(configured.get(0), null, forSubscribing, timeout);
    }

    /** Connects to the address as it is. */
    @Override
    public Connection connect(InetSocketAddress address, boolean forSubscribing, Duration timeout) {
        return configured.stream()
                .filter(uri -> address(uri).equals(address))
                .findFirst()
                .map(uri -> connect(uri, null, forSubscribing, timeout))
                .orElseGet(() -> connect(uri(address), endpointName(), forSubscribing, timeout));
    }

    /** Connects to where the client's {@code NatMapper} says, which may go by a host's name or by its IP address. */
    Connection connectToAnnounced(InetSocketAddress address, boolean forSubscribing, Duration timeout) {
        ServiceManager service = manager.getServiceManager();
        RedisURI announced = uri(address);
        RedisURI mapped = service.toURI(announced.getScheme(), announced.getHost(), "" + announced.getPort());
        String certificateName = endpointName();
        if (!announced.isIP() && mapped.equals(announced)) {
            mapped = service.resolveIP(announced).join();
            certificateName = certificateName == null ? announced.getHost() : certificateName;
        }
        return connect(mapped, certificateName, forSubscribing, timeout);
    }

    private RedisURI uri(InetSocketAddress address) {
        return new RedisURI(configured.get(0).getScheme(), address.getHostString(), address.getPort());
    }

    /** Where a Cluster is configured by one host name, Redisson expects that name on every node's certificate. */
    private @Nullable String endpointName() {
        RedisURI first = configured.get(0);
        return !manager.getServiceManager().getCfg().isSentinelConfig() && configured.size() == 1 && !first.isIP()
                ? first.getHost()
                : null;
    }

    private Connection connect(
            RedisURI uri, @Nullable String certificateName, boolean forSubscribing, Duration timeout) {
        if (manager.getServiceManager().isShuttingDown()) {
            throw new NotSentException("The Redisson client is shut down. Close Baton before it", null);
        }
        RedisClientConfig settings =
                manager.createClient(type, uri, certificateName).getConfig();
        RedisURI first = configured.get(0);
        if (first.getPassword() != null
                && (type == NodeType.SENTINEL
                        || !manager.getServiceManager().getCfg().isSentinelConfig())) {
            settings.setUsername(first.getUsername()).setPassword(first.getPassword());
        }
        // Redisson's own pings would end a connection after its command timeout, and refuse a server whose save has
        // failed.
        settings.setPingConnectionInterval(0);
        int millis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
        settings.setConnectTimeout(millis).setCommandTimeout(millis);
        // The application's listener would take Baton's connection for its client's.
        settings.setConnectedListener(null);
        return PendingConnections.await(RedissonDriver.open(settings, forSubscribing));
    }
}
