package dev.baton.lettuce;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.core.Batons;
import dev.baton.routing.Connection;
import dev.baton.routing.Driver;
import dev.baton.routing.RoutedBackend;
import dev.baton.spi.Backend;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs Baton on a Lettuce client that the application already has, and never closes it. Baton opens a few connections
 * of its own, with the client's settings and on its threads.
 */
public final class LettuceBaton {
    private LettuceBaton() {}

    /** Returns a builder on a standalone or Sentinel client that was created with a URI. */
    public static Baton.Builder wrap(RedisClient client) {
        return Batons.builder(backend(client));
    }

    /** Returns a builder on a Cluster client. */
    public static Baton.Builder wrap(RedisClusterClient client) {
        return Batons.builder(backend(client));
    }

    /** Returns the backend that {@link #wrap(RedisClient)} builds on. */
    public static Backend backend(RedisClient client) {
        LettuceBackendProvider.requireVersion();
        requireNonNull(client, "client");
        return RoutedBackend.wrap(forSubscribing -> new LettuceConnection(
                forSubscribing
                        ? client.connectPubSub(ByteArrayCodec.INSTANCE)
                        : client.connect(ByteArrayCodec.INSTANCE)));
    }

    /** Returns the backend that {@link #wrap(RedisClusterClient)} builds on. */
    public static Backend backend(RedisClusterClient client) {
        LettuceBackendProvider.requireVersion();
        RedisClient nodes = RedisClient.create(client.getResources());
        nodes.setOptions(client.getOptions());
        Supplier<Stream<RedisURI>> known = () -> client.getPartitions().stream().map(RedisClusterNode::getUri);
        RedisURI seed = firstUri(client);
        return RoutedBackend.wrapCluster(
                () -> known.get()
                        .map(uri -> InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort()))
                        .toList(),
                new Driver() {
                    @Override
                    public Connection connect(String host, int port, boolean forSubscribing) {
                        RedisURI uri = RedisURI.builder(seed)
                                .withHost(host)
                                .withPort(port)
                                .build();
                        return LettuceDriver.connect(nodes, uri, forSubscribing);
                    }

                    @Override
                    public void close() {
                        nodes.shutdownAsync(); // It leaves the shared threads running.
                    }
                });
    }

    /**
     * Lettuce connects to every node with this URI's credentials and TLS settings. The nodes' own URIs may lack them.
     */
    private static RedisURI firstUri(RedisClusterClient client) {
        try {
            Method first = RedisClusterClient.class.getDeclaredMethod("getFirstUri");
            first.setAccessible(true);
            return (RedisURI) first.invoke(client);
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException(
                    "Baton cannot wrap a Cluster client of this version of Lettuce. Give it a URI", e);
        }
    }
}
