package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.UnavailableException;
import dev.baton.console.operator.Operator;
import dev.baton.core.Batons;
import dev.baton.core.store.Catalog;
import dev.baton.jedis.JedisBackendProvider;
import dev.baton.spi.Administrator;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A client, its catalog, and plain commands to the primaries over the same connections. */
final class Session implements AutoCloseable {
    private static final BackendProvider DRIVER = new JedisBackendProvider();

    final Baton baton;
    final Catalog catalog;
    final Operator operator;
    private final CompletableFuture<Endpoint> endpoint = new CompletableFuture<>();
    private final CompletableFuture<Backend> backend = new CompletableFuture<>();
    private final List<Backend> others = new ArrayList<>();

    /** One server. */
    record Node(String name, Administrator admin) {
        List<Object> command(String... words) {
            return await(name, admin.command(name, List.of(words)));
        }

        String text(String... words) {
            return Session.text(command(words).get(0));
        }
    }

    Session(ServerOptions options, boolean evenIfBusy, DataLoss... risks) {

        Locales.requireDecoded("The URI", options.uri);
        Baton.Builder builder = Batons.builder(new BackendProvider() {
                    @Override
                    public String name() {
                        return DRIVER.name();
                    }

                    @Override
                    public boolean supports(Endpoint server) {
                        return DRIVER.supports(server);
                    }

                    @Override
                    public Backend open(Endpoint server) {
                        endpoint.complete(server);
                        backend.complete(DRIVER.open(server));
                        return backend.join();
                    }
                })
                .uri(options.uri)
                .backend(DRIVER.name())
                .keyPrefix(options.prefix)
                .acceptDataLoss(options.accepted.and(risks))
                .startWhileDown(evenIfBusy);
        Optional.ofNullable(options.timeout).ifPresent(builder::callTimeout);
        baton = builder.connect();
        operator = new Operator(baton);
        catalog = operator.catalog();
    }

    boolean isCluster() {
        return endpoint.join().topology() == Endpoint.Topology.CLUSTER;
    }

    List<Node> primaries() {
        return nodes(backend.join());
    }

    /** Connects to a server that is no primary, with the same credentials. */
    Node node(String host, int port) {
        Endpoint like = endpoint.join();
        Endpoint.Builder other = Endpoint.builder(Endpoint.Topology.STANDALONE)
                .address(host, port)
                .timeout(like.timeout());
        like.credentials().ifPresent(login -> other.credentials(() -> login));
        like.sslContext().ifPresent(other::sslContext);
        Backend opened = DRIVER.open(other.build());
        others.add(opened);
        return nodes(opened).get(0);
    }

    private static List<Node> nodes(Backend backend) {
        Administrator admin = (Administrator) backend;
        return await("the primaries", admin.primaries()).stream()
                .map(name -> new Node(name, admin))
                .toList();
    }

    static String text(Object item) {
        return item instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(item);
    }

    static <T> T await(String where, CompletableFuture<T> reply) {
        try {
            return reply.join();
        } catch (CompletionException e) {
            throw new UnavailableException(
                    where + ": " + requireNonNull(e.getCause()).getMessage(), e);
        }
    }

    @Override
    public void close() {
        others.forEach(Backend::close);
        baton.close();
    }
}
