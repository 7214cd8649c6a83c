package dev.baton.routing.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.routing.Command;
import dev.baton.spi.NotSentException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Sends every call to one server, until that turns out to be one node of a Cluster. From then on it is the Cluster's
 * seed.
 *
 * <p>The server is not asked at the start, since some proxies close the connection on a command that they do not know.
 * A Cluster with a single primary goes on as one server, since the address that it announces may be out of reach.
 */
final class StandaloneRoutes implements Routes {
    private final Node node;
    private final CompletableFuture<Node> onlyPrimary;
    private final ClusterRoutes cluster;
    private final CachedFuture<Boolean> askedForSlots = new CachedFuture<>(this::askForSlots, asked -> true);
    private volatile boolean inCluster;

    StandaloneRoutes(Node node, NodeRegistry announced, BackendThreads threads) {
        this.node = node;
        onlyPrimary = completedFuture(node);
        cluster = new ClusterRoutes(List.of(node), announced, threads);
    }

    @Override
    public CompletableFuture<?> connect() {
        return node.connect();
    }

    @Override
    public CompletableFuture<Node> primary(byte[] key) {
        return inCluster ? cluster.primary(key) : onlyPrimary;
    }

    @Override
    public OptionalLong connectionNumber() {
        return inCluster ? OptionalLong.empty() : node.connectionNumber();
    }

    /** A command for every primary draws no redirect, so here the server has to be asked. */
    @Override
    public CompletableFuture<List<Node>> primaries() {
        return inCluster
                ? cluster.primaries()
                : askedForSlots
                        .get()
                        .thenCompose(asked -> inCluster ? cluster.primaries() : completedFuture(List.of(node)));
    }

    private void askForSlots(CompletableFuture<Boolean> asked) {
        node.connect()
                .thenCompose(connected -> node.send(Commands.CLUSTER_SLOTS).handle((slots, failure) -> {
                    if (failure == null && new SlotMap(node.address, slots).primaries.size() > 1) {
                        inCluster = true;
                    } else if (failure != null && Failures.unwrap(failure) instanceof NotSentException notAsked) {
                        throw notAsked;
                    }
                    return true;
                }))
                .whenComplete((done, failure) -> {
                    if (failure == null) {
                        asked.complete(true);
                    } else {
                        asked.completeExceptionally(failure);
                    }
                });
    }

    @Override
    public CompletableFuture<List<Object>> send(byte[] key, Command command, Sender sender) {
        if (inCluster) {
            return cluster.send(key, command, sender);
        }
        return sender.send(node, command)
                .exceptionallyCompose(failure -> ClusterRoutes.isRedirect(failure)
                        ? switchToCluster(failure).thenCompose(switched -> cluster.send(key, command, sender))
                        : failedFuture(failure));
    }

    /** A script can return any error. So the server must give its slots too, or else the redirect is the call's reply. */
    private CompletableFuture<?> switchToCluster(Throwable redirect) {
        return cluster.primaries()
                .thenRun(() -> inCluster = true)
                .exceptionallyCompose(
                        failure -> failedFuture(Failures.reply(failure).startsWith("ERR") ? redirect : failure));
    }
}
