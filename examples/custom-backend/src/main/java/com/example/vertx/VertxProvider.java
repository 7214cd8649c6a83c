package com.example.vertx;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;

/** The backend named {@code vertx}, for a standalone server. It connects on the first call. */
public final class VertxProvider implements BackendProvider {
    @Override
    public String name() {
        return "vertx";
    }

    @Override
    public boolean supports(Endpoint endpoint) {
        return endpoint.topology() == Endpoint.Topology.STANDALONE;
    }

    @Override
    public Backend open(Endpoint endpoint) {
        return new VertxBackend(endpoint);
    }
}
