package dev.baton.jedis;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import java.util.List;
import redis.clients.jedis.HostAndPort;

/** The backend named {@code jedis}, for standalone, Sentinel and Cluster. It connects on the first call. */
public final class JedisBackendProvider implements BackendProvider {
    /** Creates one. */
    public JedisBackendProvider() {}

    @Override
    public String name() {
        return "jedis";
    }

    @Override
    public boolean supports(Endpoint endpoint) {
        return endpoint.topology() != Endpoint.Topology.EMBEDDED;
    }

    @Override
    public Backend open(Endpoint endpoint) {
        List<HostAndPort> addresses = endpoint.addresses().stream()
                .map(address -> new HostAndPort(address.getHostString(), address.getPort()))
                .toList();
        return new JedisBackend(
                switch (endpoint.topology()) {
                    case STANDALONE -> {
                        Server server = EndpointServer.dataNode(endpoint, addresses.get(0));
                        yield key -> server;
                    }
                    case SENTINEL -> new SentinelRoutes(endpoint, addresses);
                    case CLUSTER -> new ClusterRoutes(addresses, node -> EndpointServer.dataNode(endpoint, node));
                    case EMBEDDED -> throw new IllegalArgumentException("Jedis cannot open " + endpoint);
                });
    }
}
