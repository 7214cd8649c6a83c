package dev.baton.cdi.quarkus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.cdi.cases.RestCases;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.annotation.Priority;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.junit.jupiter.api.Test;

@QuarkusTest
class QuarkusRestTest extends RestCases {
    private static final AtomicInteger ARRIVALS = new AtomicInteger();

    @TestHTTPResource
    URI server;

    @Provider
    @PreMatching
    @Priority(1)
    public static class Arrivals implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            ARRIVALS.incrementAndGet();
        }
    }

    @Override
    protected URI server() {
        return server;
    }

    @Test
    void eventLoopsGoOnWhileTheLimiterWaitsForTheServer() throws IOException {
        int moreThanLoops = 5;
        List<CompletableFuture<HttpResponse<String>>> held;
        ARRIVALS.set(0);
        tellRedis("CLIENT PAUSE 60000 WRITE");
        try {
            held = Stream.generate(() -> send("GET", "/rest/stalled/a"))
                    .limit(moreThanLoops)
                    .toList();
            await().atMost(Duration.ofSeconds(20)).until(() -> ARRIVALS.get() == moreThanLoops);
            assertThat(ask("GET", "/unlimited/a").body()).isEqualTo("ok");
            assertThat(held).noneMatch(CompletableFuture::isDone);
        } finally {
            tellRedis("CLIENT UNPAUSE");
        }
        assertThat(held).map(answer -> answer.join().body()).containsOnly("ok");
    }

    @Test
    void healthAndMetricsShowTheClient() {
        assertThat(send("GET", "/q/health/ready").join().body()).contains("\"baton\"", "\"state\"");
        assertThat(send("GET", "/q/metrics").join().body())
                .contains("baton_calls_seconds_count", "baton_queue_lag", "queue=\"inherited\"");
    }

    private static void tellRedis(String command) throws IOException {
        URI redis = ConfigProvider.getConfig().getValue("baton.uri", URI.class);
        try (Socket socket = new Socket(redis.getHost(), redis.getPort())) {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes("+OK".length()))
                    .asString()
                    .isEqualTo("+OK");
        }
    }
}
