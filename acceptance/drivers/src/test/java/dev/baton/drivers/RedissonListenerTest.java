package dev.baton.drivers;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.redisson.config.Config;
import org.redisson.connection.ConnectionListener;

/** The listener of an application's Redisson client hears of that client's connections, and not of Baton's. */
class RedissonListenerTest {
    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void closingBatonIsNoDisconnect() {
        try (Deployment deployment = Deployment.start(STANDALONE)) {
            Server server = deployment.primary("");
            OwnClient client = RedissonClients.of(withListener(deployment));
            try {
                Eventually.expect("the client connects", () -> events.contains("connected"));
                long ownConnections = connections(server);

                for (int round = 1; round <= 3; round++) {
                    try (Baton baton = client.wrap().get().connect()) {
                        assertThat(baton.counter("rounds").add(1)).isEqualTo(round);
                    }
                    Eventually.expect("Baton's connections end", () -> connections(server) <= ownConnections);
                }
                assertThat(events).containsExactly("connected");

                server.kill();
                Eventually.expect("a true loss is reported", () -> events.contains("disconnected"));
            } finally {
                client.shutDown().run();
            }
        }
    }

    private static long connections(Server server) {
        return server.text("CLIENT", "LIST")
                .lines()
                .filter(line -> line.contains(" name=shop "))
                .count();
    }

    @SuppressWarnings("deprecation") // A listener must implement these methods.
    private Config withListener(Deployment deployment) {
        Config config = RedissonClients.config(new ClientSettings(deployment.endpoint()));
        config.useSingleServer().setClientName("shop");
        config.setConnectionListener(new ConnectionListener() {
            @Override
            public void onConnect(InetSocketAddress address) {
                events.add("connected");
            }

            @Override
            public void onDisconnect(InetSocketAddress address) {
                events.add("disconnected");
            }
        });
        return config;
    }
}
