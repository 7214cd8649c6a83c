package dev.baton.lettuce;

import dev.baton.routing.Failures;
import dev.baton.routing.RoutedBackend;
import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import io.lettuce.core.RedisURI;

/** The backend named {@code lettuce}, for standalone, Sentinel and Cluster. It connects on the first call. */
public final class LettuceBackendProvider implements BackendProvider {
    /** Creates one. */
    public LettuceBackendProvider() {}

    @Override
    public String name() {
        return "lettuce";
    }

    @Override
    public boolean supports(Endpoint endpoint) {
        // The Spring Boot starter brings every backend, and no driver.
        return endpoint.topology() != Endpoint.Topology.EMBEDDED
                && Failures.has(getClass(), "io.lettuce.core.RedisClient");
    }

    @Override
    public Backend open(Endpoint endpoint) {
        requireVersion();
        return RoutedBackend.open(endpoint, new LettuceDriver(endpoint));
    }

    static void requireVersion() {
        Failures.requireDriver(RedisURI.class, "io.lettuce.core.HGetExArgs", "Lettuce 6.6");
    }
}
