package dev.baton.routing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import dev.baton.spi.Subscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A backend on a driver's connections. It connects on the first call. */
public final class RoutedBackend implements Backend, Subscriber {
    private static final Duration WRAPPED_TIMEOUT = Duration.ofSeconds(5);

    private final Routes routes;
    private final Threads threads;
    private final Runnable disconnect;
    private final boolean mayResend;
    private final AtomicBoolean closed = new AtomicBoolean();

    private RoutedBackend(Routes routes, Threads threads, Runnable disconnect, boolean mayResend) {
        this.routes = routes;
        this.threads = threads;
        this.disconnect = disconnect;
        this.mayResend = mayResend;
    }

    /** Returns a backend for the endpoint's servers, which closes the driver. */
    public static Backend open(Endpoint endpoint, Driver driver) {
        Threads threads = new Threads();
        Nodes nodes = new Nodes(endpoint, driver, threads);
        Routes routes = switch (endpoint.topology()) {
            case STANDALONE -> only(nodes.dataNode(endpoint.addresses().get(0)));
            case SENTINEL -> new SentinelRoutes(endpoint, nodes, threads);
            case CLUSTER -> new ClusterRoutes(endpoint, nodes, threads);
            case EMBEDDED -> throw new IllegalArgumentException("A driver cannot open " + endpoint);
        };
        return new RoutedBackend(routes, threads, nodes::close, false);
    }

    /** Returns a backend on the application's client, whose connections log in and find primaries by themselves. */
    public static Backend wrap(String name, Dialer client) {
        Threads threads = new Threads();
        Node node = new Node(name, client, List::of, WRAPPED_TIMEOUT, threads);
        return new RoutedBackend(only(node), threads, node::close, true);
    }

    private static Routes only(Node node) {
        CompletableFuture<Node> known = CompletableFuture.completedFuture(node);
        return key -> known;
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return run("EVALSHA", digest, keys, args);
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return run("EVAL", source, keys, args);
    }

    private CompletableFuture<List<Object>> run(String name, String script, List<byte[]> keys, List<byte[]> args) {
        if (closed.get()) {
            return CompletableFuture.failedFuture(Failures.closed());
        }
        List<byte[]> words = new ArrayList<>(Command.FIRST_KEY + keys.size() + args.size());
        words.add(script.getBytes(US_ASCII));
        words.add(Integer.toString(keys.size()).getBytes(US_ASCII));
        words.addAll(keys);
        words.addAll(args);
        return Failures.unwrapped(routes.send(keys.get(0), new Command(name, words, false)));
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        if (closed.get()) {
            return CompletableFuture.failedFuture(Failures.closed());
        }
        return Failures.unwrapped(new Subscription(channel, listener, routes, threads).start());
    }

    @Override
    public boolean mayResend() {
        return mayResend;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            threads.close();
            disconnect.run();
        }
    }
}
