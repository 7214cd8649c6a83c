package dev.baton.routing.internal;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.SENTINEL;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.routing.Command;
import dev.baton.routing.Driver;
import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import dev.baton.spi.FailureDetector;
import dev.baton.spi.FunctionCaller;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.NotSentException;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.Subscriber;
import dev.baton.spi.internal.Connectable;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A backend on a driver's connections. It connects on the first call. */
public final class RoutedBackend
        implements Backend,
                Subscriber,
                ReplicaWaiter,
                FailureDetector,
                Administrator,
                FunctionCaller,
                MultiSlotCaller,
                Connectable {
    private final Routes routes;
    private final RoutingContext context;
    private final Runnable closeDriver;
    private final boolean mayResend;
    private final AtomicBoolean closed = new AtomicBoolean();

    RoutedBackend(Routes routes, RoutingContext context, Runnable closeDriver, boolean mayResend) {
        this.routes = routes;
        this.context = context;
        this.closeDriver = closeDriver;
        this.mayResend = mayResend;
    }

    /** Returns a backend for the endpoint's servers, which closes the driver. */
    public static Backend open(Endpoint endpoint, Driver driver) {
        RoutingContext context = new RoutingContext(endpoint.timeout());
        Dialer dialer = EndpointDialer.toDataNodes(endpoint, driver);
        List<InetSocketAddress> addresses = endpoint.addresses();
        Routes routes = switch (endpoint.topology()) {
            case STANDALONE -> context.standalone(Node.nameOf(addresses.get(0)), addresses.get(0), dialer, dialer);
            case SENTINEL ->
                context.sentinel(endpoint.name(), addresses, EndpointDialer.toSentinels(endpoint, driver), dialer);
            case CLUSTER -> context.cluster(addresses, dialer, dialer);
            case EMBEDDED -> throw new IllegalArgumentException("A driver cannot open " + endpoint);
        };
        return new RoutedBackend(routes, context, driver::close, false);
    }

    @Override
    public void useTimeout(Duration timeout) {
        context.setTimeout(timeout);
    }

    @Override
    public CompletableFuture<?> connect() {
        return whileOpen(() -> routes.connect().thenApply(connected -> true));
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return run(keys, Commands.script("EVALSHA", digest, keys, args), Node::send);
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return run(keys, Commands.script("EVAL", source, keys, args), Node::send);
    }

    @Override
    public CompletableFuture<List<Object>> fcall(String function, List<byte[]> keys, List<byte[]> args) {
        return run(keys, Commands.script("FCALL", function, keys, args), Node::send);
    }

    @Override
    public CompletableFuture<List<Object>> evalAndWait(
            String source, List<byte[]> keys, List<byte[]> args, int replicas, Duration timeout) {
        Command wait = Commands.of("WAIT", Integer.toString(replicas), Long.toString(timeout.toMillis()));
        return run(
                keys,
                Commands.script("EVAL", source, keys, args),
                (node, script) -> node.sendThenBlock(script, wait, timeout));
    }

    private CompletableFuture<List<Object>> run(List<byte[]> keys, Command command, Routes.Sender sender) {
        return whileOpen(() -> routes.send(keys.get(0), command, sender));
    }

    @Override
    public CompletableFuture<List<String>> primaries() {
        return whileOpen(() -> routes.primaries()
                .thenApply(
                        nodes -> nodes.stream().map(node -> node.name).sorted().toList()));
    }

    @Override
    public CompletableFuture<List<Object>> command(String primary, List<String> words) {
        return whileOpen(() -> routes.primaries()
                .thenCompose(nodes -> nodes.stream()
                        .filter(node -> node.name.equals(primary))
                        .findFirst()
                        .orElseThrow(() -> new NotSentException(primary + " is no longer a primary", null))
                        .send(Commands.of(words.toArray(String[]::new))))
                // Redisson gives a status as a String.
                .thenApply(reply -> reply.stream()
                        .map(item -> item instanceof String status ? status.getBytes(UTF_8) : item)
                        .toList()));
    }

    @Override
    public CompletableFuture<Optional<Integer>> candidates(byte[] key) {
        return whileOpen(routes::candidates);
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        return whileOpen(() -> new Subscription(channel, listener, routes, context.threads).start());
    }

    private <T extends @Nullable Object> CompletableFuture<T> whileOpen(Supplier<CompletableFuture<T>> call) {
        return closed.get() ? failedFuture(Failures.closed()) : Failures.unwrapped(call.get());
    }

    @Override
    public OptionalLong connectionNumber() {
        return closed.get() ? OptionalLong.empty() : routes.connectionNumber();
    }

    @Override
    public CompletableFuture<Boolean> isDirect() {
        return whileOpen(() -> routes.primary(new byte[0]).thenCompose(Node::isDirect));
    }

    @Override
    public boolean mayResend() {
        return mayResend;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            context.close();
            closeDriver.run();
        }
    }
}
