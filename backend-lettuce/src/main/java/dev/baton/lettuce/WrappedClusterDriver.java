package dev.baton.lettuce;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.ConfigurationException;
import dev.baton.routing.Connection;
import dev.baton.routing.Driver;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Connects to single nodes with the settings, and on the threads, of the application's Cluster client. */
final class WrappedClusterDriver implements Driver {
    private final RedisURI seed;
    private final RedisClient nodes;
    private final Set<CompletableFuture<?>> closings = ConcurrentHashMap.newKeySet();

    WrappedClusterDriver(RedisClusterClient client) {
        seed = firstUri(client);
        nodes = RedisClient.create(client.getResources());
        nodes.setOptions(client.getOptions());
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

    @Override
    public Connection connect(String host, int port, boolean forSubscribing) {
        RedisURI uri = RedisURI.builder(seed).withHost(host).withPort(port).build();
        LettuceConnection connection = Login.attempt(() -> LettuceDriver.connect(nodes, uri, forSubscribing));
        closings.removeIf(CompletableFuture::isDone);
        closings.add(connection.closed);
        return connection;
    }

    /**
     * Gives the shared threads back before it returns. That needs those threads, so if the application shut its client
     * down first, they would run for ever.
     */
    @Override
    public void close() {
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
