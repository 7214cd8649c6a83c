package dev.baton.tck.server;

import dev.baton.spi.Endpoint;
import java.util.Set;

/** One server with an append-only file. */
final class Standalone extends Deployment {
    Standalone(Set<Guard> guards) {
        super(guards);
    }

    @Override
    void form() {
        launch(false, "appendonly yes", "auto-aof-rewrite-percentage 0");
    }

    @Override
    Endpoint.Builder addresses() {
        return Endpoint.builder(Endpoint.Topology.STANDALONE)
                .address(Server.HOST, primary("").port());
    }

    @Override
    public Server primary(String key) {
        return servers().get(0);
    }

    @Override
    public Server replica(String key) {
        throw noReplica();
    }

    @Override
    public void awaitPromotion(Server replica) {
        throw noReplica();
    }

    @Override
    public void switchOver(Server primary, Server replica) {
        throw noReplica();
    }

    private static RuntimeException noReplica() {
        return new UnsupportedOperationException("A standalone server has no replica");
    }
}
