package dev.baton.embedded;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Opens {@code embedded:}, which is private to one client, and {@code embedded:NAME}, which the JVM shares. */
public final class EmbeddedBackendProvider implements BackendProvider {
    private final Function<String, EmbeddedInstance> instances;

    /** For {@link ServiceLoader}. */
    public EmbeddedBackendProvider() {
        this(name -> (name.isEmpty() ? EmbeddedServer.create() : EmbeddedServer.named(name)).newInstance());
    }

    EmbeddedBackendProvider(Function<String, EmbeddedInstance> instances) {
        this.instances = instances;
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
        return new EmbeddedBackend(instances.apply(endpoint.name()));
    }
}
