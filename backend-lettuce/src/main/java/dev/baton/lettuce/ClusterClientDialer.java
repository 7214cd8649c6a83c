package dev.baton.lettuce;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.routing.Connection;
import dev.baton.routing.internal.Dialer;
import dev.baton.routing.internal.PrivateFields;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.models.partitions.Partitions;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Connects to single nodes with the settings, and on the threads, of the application's Cluster client. */
final class ClusterClientDialer implements Dialer {
    private final RedisClusterClient cluster;
    private final RedisClient nodes;
    private final ClientDialer toNodes;
    private final Set<CompletableFuture<?>> closings = ConcurrentHashMap.newKeySet();

    ClusterClientDialer(RedisClusterClient cluster) {
        this.cluster = cluster;
        List<RedisURI> configured = new ArrayList<>();
        for (Object uri : PrivateFields.read(cluster, RedisClusterClient.class, "initialUris", Iterable.class)) {
            configured.add((RedisURI) uri);
        }
        nodes = RedisClient.create(cluster.getResources());
        nodes.setOptions(cluster.getOptions());
        toNodes = new ClientDialer(nodes, configured);
    }

    /** Returns the configured nodes, and those that the client has found. Its getter for those would connect. */
    List<InetSocketAddress> seeds() {
        List<InetSocketAddress> seeds = new ArrayList<>(toNodes.addresses());
        PrivateFields.find(cluster, RedisClusterClient.class, "partitions", Partitions.class)
                .ifPresent(found -> found.forEach(node -> seeds.add(ClientDialer.address(node.getUri()))));
        return seeds;
    }

    @Override
    public Connection connect(InetSocketAddress address, boolean forSubscribing, Duration timeout) {
        LettuceConnection connection = toNodes.connect(address, forSubscribing, timeout);
        closings.removeIf(CompletableFuture::isDone);
        closings.add(connection.closed);
        return connection;
    }

    /**
     * Lettuce counts the clients that share its threads, and stops them with the last. So this waits until its own client
     * has left the count. Otherwise the application could shut down first, and leave those threads running.
     */
    @Override
    public void close() {
        toNodes.close();
        try {
            // The shutdown would close a closing connection again, and log a warning.
            CompletableFuture.allOf(closings.toArray(CompletableFuture<?>[]::new))
                    .thenCompose(closed -> nodes.shutdownAsync())
                    .get(2, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The threads are stopped or stuck, or this is one of them. The shutdown goes on if it can.
        }
    }
}
