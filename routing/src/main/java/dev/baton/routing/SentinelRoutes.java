package dev.baton.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.spi.Endpoint;
import dev.baton.spi.NotSentException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Sends every call to the primary that the sentinels name. */
final class SentinelRoutes implements Routes {
    private static final Duration INTERVAL = Duration.ofMillis(500);

    private final Nodes nodes;
    private final Survey<InetSocketAddress> survey;

    SentinelRoutes(Endpoint endpoint, Nodes nodes, Threads threads) {
        this.nodes = nodes;
        Command question = Command.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", endpoint.name());
        // Always in one order: sentinels disagree during a failover, and taking turns would lead back to the old
        // primary.
        List<Supplier<CompletableFuture<InetSocketAddress>>> sources = new ArrayList<>();
        for (InetSocketAddress address : endpoint.addresses()) {
            Node sentinel = nodes.newSentinel(address);
            sources.add(() -> sentinel.send(question).thenApply(reply -> address(reply, endpoint.name())));
        }
        survey = new Survey<>(() -> sources, primary -> nodes.keepOnly(List.of(primary)), INTERVAL, threads);
    }

    private static InetSocketAddress address(List<Object> reply, String name) {
        if (reply.size() != 2) {
            throw new NotSentException("The sentinels know no primary named '" + name + "'", null);
        }
        return InetSocketAddress.createUnresolved(
                new String((byte[]) reply.get(0), UTF_8), Integer.parseInt(new String((byte[]) reply.get(1), UTF_8)));
    }

    @Override
    public CompletableFuture<Node> primary(byte[] key) {
        return survey.view().thenApply(nodes::dataNode);
    }
}
