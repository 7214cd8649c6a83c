package dev.baton.embedded;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Opens {@code embedded:}, which is private to one client, and {@code embedded:NAME}, which the JVM shares. */
public final class EmbeddedBackendProvider implements BackendProvider {
    private final Function<String, EmbeddedServer> servers;

    /** For {@link ServiceLoader}. */
    public EmbeddedBackendProvider() {
        this(name -> name.isEmpty() ? EmbeddedServer.create() : EmbeddedServer.named(name));
    }

    EmbeddedBackendProvider(Function<String, EmbeddedServer> servers) {
        this.servers = servers;
    }

    @Override
    public String name() {
        return "embedded";
    }

    @Override
    public boolean supports(Endpoint endpoint) {
        return endpoint.topology() == Endpoint.Topology.EMBEDDED;
    }

    @Override
    public Backend open(Endpoint endpoint) {
        return new EmbeddedBackend(servers.apply(endpoint.name()));
    }
}
