package dev.baton.cli;

import com.google.common.net.HostAndPort;
import dev.baton.Baton;
import dev.baton.DataLoss;
import dev.baton.console.operator.Operator;
import dev.baton.console.operator.doctor.DoctorSettings;
import dev.baton.console.operator.doctor.Node;
import dev.baton.core.Batons;
import dev.baton.core.client.Diagnostics;
import dev.baton.core.store.Catalog;
import dev.baton.jedis.JedisBackendProvider;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A command's client, with its operator and catalog. */
final class Session implements AutoCloseable {
    private static final BackendProvider DRIVER = new JedisBackendProvider();

    final Baton baton;
    final Catalog catalog;
    final Operator operator;

    /** What the builder has made of the URI. */
    private final CompletableFuture<Endpoint> endpoint = new CompletableFuture<>();

    Session(ServerOptions options, boolean evenIfDown, DataLoss... risks) {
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
                        return DRIVER.open(server);
                    }
                })
                .uri(options.uri)
                .backend(DRIVER.name())
                .keyPrefix(options.prefix)
                .acceptDataLoss(options.accepted.and(risks))
                .startWhileDown(evenIfDown);
        Optional.ofNullable(options.timeout).ifPresent(builder::callTimeout);
        baton = builder.connect();
        boolean isCluster = endpoint.join().topology() == Endpoint.Topology.CLUSTER;
        operator = new Operator(
                baton, new DoctorSettings(options.accepted.risks, isCluster, Optional.of(this::openReplica)));
        catalog = operator.catalog();
    }

    List<Node> primaries() {
        return Node.primariesOf(new Diagnostics(baton).administrator().orElseThrow());
    }

    /** Connects to a server that is no primary, with the same credentials. */
    private Backend openReplica(HostAndPort address) {
        Endpoint like = endpoint.join();
        Endpoint.Builder replica = Endpoint.builder(Endpoint.Topology.STANDALONE)
                .address(address.getHost(), address.getPort())
                .timeout(like.timeout());
        like.credentials().ifPresent(login -> replica.credentials(() -> login));
        like.sslContext().ifPresent(replica::sslContext);
        return DRIVER.open(replica.build());
    }

    @Override
    public void close() {
        baton.close();
    }
}
