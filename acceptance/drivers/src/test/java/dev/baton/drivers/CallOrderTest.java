package dev.baton.drivers;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Endpoints;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A call that the driver's own thread makes on getting a reply goes behind one that another thread has made before. */
class CallOrderTest {
    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(STANDALONE);

    @Test
    void onEveryDriverAndWrappedClient() {
        for (BackendProvider provider : Clients.providers()) {
            try (Backend backend = provider.open(Endpoints.copy(DEPLOYMENT.endpoint())
                    .timeout(Clients.PATIENCE)
                    .build())) {
                assertOrderIsKept(backend, provider.name());
            }
        }
    }

    private static void assertOrderIsKept(Backend backend, String key) {
        assertThat(count(backend, key).join()).containsExactly(1L);

        // The reply must wait until its callback is there, or this thread would run that.
        Server server = DEPLOYMENT.primary(key);
        server.pause();
        CompletableFuture<List<Object>> last = count(backend, key).thenCompose(reply -> {
            var unused =
                    CompletableFuture.supplyAsync(() -> count(backend, key)).join();
            return count(backend, key);
        });
        server.resume();

        assertThat(last.join()).as(key).containsExactly(4L);
    }

    private static CompletableFuture<List<Object>> count(Backend backend, String key) {
        return backend.eval("return {redis.call('INCR', KEYS[1])}", List.of(key.getBytes(UTF_8)), List.of());
    }
}
