package dev.baton.lettuce;

import dev.baton.ConfigurationException;
import dev.baton.routing.Routing;
import dev.baton.routing.internal.DriverVersions;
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
        return Routing.supports(endpoint) && DriverVersions.has(getClass(), "io.lettuce.core.RedisClient");
    }

    @Override
    public Backend open(Endpoint endpoint) {
        requireVersion();
        return Routing.open(endpoint, new LettuceDriver(endpoint));
    }

    static void requireVersion() {
        DriverVersions.requireDriver(RedisURI.class, "io.lettuce.core.HGetExArgs", "Lettuce 6.6");
        if (DriverVersions.has(RedisURI.class, "io.lettuce.core.MaintNotificationsConfig")
                && !DriverVersions.has(RedisURI.class, "io.netty.channel.MultiThreadIoEventLoopGroup")) {
            throw new ConfigurationException("Lettuce 7 needs Netty 4.2, and an older Netty was found. Import"
                    + " io.netty:netty-bom 4.2. If a framework such as Quarkus decides the version of Netty, add the"
                    + " dependency io.lettuce:lettuce-core:6.6.0.RELEASE instead");
        }
    }
}
