package dev.baton.drivers;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.tck.server.Cluster;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Endpoints;
import dev.baton.tck.server.Server;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The order of commands on a connection that several threads use, the driver's own among them. */
class CallOrderTest {
    @AutoClose
    private static final Deployment DEPLOYMENT = Deployment.start(STANDALONE);

    @Test
    void aCallMadeOnAReplyGoesBehindAnotherThreadsEarlierOne() {
        for (BackendProvider provider : Clients.providers()) {
            try (Backend backend = open(provider, DEPLOYMENT)) {
                assertOrderIsKept(backend, provider.name());
            }
        }
    }

    @Test
    void noCallComesBetweenAskingAndItsCommand() {
        try (Cluster cluster = (Cluster) Deployment.start(CLUSTER)) {
            Server target = cluster.migrate("moving").to();
            String keyOfTarget = Clients.NAMES.stream()
                    .filter(key -> cluster.primary(key).equals(target))
                    .findFirst()
                    .orElseThrow();
            for (BackendProvider provider : Clients.providers()) {
                try (Backend backend = open(provider, cluster)) {
                    for (int round = 0; round < 20; round++) {
                        var redirected = CompletableFuture.allOf(Stream.generate(() -> count(backend, "moving"))
                                .limit(500)
                                .toArray(CompletableFuture[]::new));
                        while (!redirected.isDone()) {
                            Stream.generate(() -> count(backend, keyOfTarget))
                                    .limit(200)
                                    .toList()
                                    .forEach(CompletableFuture::join);
                        }
                        redirected.join();
                    }
                }
                // The target turns away a call whose ASKING another has used up.
                assertThat(target.text("INFO", "errorstats"))
                        .as(provider.name())
                        .doesNotContain("MOVED");
            }
        }
    }

    private static Backend open(BackendProvider provider, Deployment deployment) {
        return provider.open(
                Endpoints.copy(deployment.endpoint()).timeout(Clients.PATIENCE).build());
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
