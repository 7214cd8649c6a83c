package com.example.kiosk;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.tck.server.Deployment;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs both examples from their packaged jars, on one server. */
@Timeout(240)
class KioskTest {
    @AutoClose
    private static Deployment redis;

    @AutoClose
    private static Service spring;

    @AutoClose
    private static Service quarkus;

    @BeforeAll
    @Timeout(240)
    static void start() throws IOException {
        redis = Deployment.start(STANDALONE);
        spring = Service.start("../flash-sale/target/flash-sale.jar");
        quarkus = Service.start("target/quarkus-app/quarkus-run.jar");
    }

    @Test
    void buyerHasOneLimitAndGetsTheSameRefusalFromBoth() throws Exception {
        assertThat(spring.ask("PUT", "/orders/a?user=greedy").statusCode()).isEqualTo(200);
        assertThat(quarkus.ask("PUT", "/orders/b?user=greedy").statusCode()).isEqualTo(200);
        assertThat(spring.ask("PUT", "/orders/c?user=greedy").statusCode()).isEqualTo(200);
        awaitDisplayOf("b");

        HttpResponse<String> atKiosk = quarkus.ask("PUT", "/orders/d?user=greedy");
        HttpResponse<String> online = spring.ask("PUT", "/orders/e?user=greedy");
        assertThat(List.of(atKiosk, online)).allSatisfy(refusal -> {
            assertThat(refusal.statusCode()).isEqualTo(429);
            assertThat(refusal.headers().allValues("RateLimit-Policy")).contains("\"3-per-1h\";q=3;w=3600");
            assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
        });
        assertThat(atKiosk.body()).isEqualTo(online.body());
    }

    @Test
    void bothWaitForTheOneLockOnTheShelf() throws Exception {
        try (Baton baton = Baton.connect(redis.uri())) {
            Lease held = baton.lock("shelf").acquire();
            assertThat(spring.ask("PUT", "/stock/500").statusCode()).isEqualTo(409);
            assertThat(quarkus.ask("PUT", "/stock/500").statusCode()).isEqualTo(409);
            held.close();
        }
        assertThat(spring.ask("PUT", "/stock/500").body()).isEqualTo("500");
        assertThat(quarkus.ask("PUT", "/stock/600").body()).isEqualTo("600");
    }

    @Test
    void springShipsWhatQuarkusSellsAndItsNoticeComesBackAsJson() throws Exception {
        assertThat(quarkus.ask("PUT", "/orders/42?user=ann").body()).isEqualTo("SOLD");
        awaitDisplayOf("42");
    }

    private static void awaitDisplayOf(String order) {
        await().atMost(ofSeconds(60))
                .untilAsserted(() -> assertThat(quarkus.ask("GET", "/display").body())
                        .isEqualTo("Order " + order + " is on its way by post"));
    }

    private record Service(Process process, int port) implements AutoCloseable {
        private static final HttpClient HTTP = HttpClient.newHttpClient();
        private static final Pattern PORT =
                Pattern.compile("(?:Tomcat started on port |Listening on: http://127.0.0.1:)(\\d+)\\D");

        /** Both get their settings from the same environment variables. */
        static Service start(String jar) throws IOException {
            Path log = Path.of("target", Path.of(jar).getFileName() + ".log");
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            ProcessBuilder command = new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-jar", jar);
            command.environment()
                    .putAll(Map.of(
                            "BATON_URI", redis.uri(),
                            "BATON_CALL_TIMEOUT", "30s",
                            "SALE_LIMIT", "3/h",
                            "SERVER_ADDRESS", "127.0.0.1",
                            "SERVER_PORT", "0",
                            "QUARKUS_HTTP_HOST", "127.0.0.1",
                            "QUARKUS_HTTP_PORT", "0"));
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                await().atMost(ofSeconds(100)).until(() -> portIn(log).isPresent() || !process.isAlive());
                assertThat(portIn(log)).as(Files.readString(log)).isPresent();
                return new Service(process, portIn(log).orElseThrow());
            } catch (RuntimeException | AssertionError e) {
                process.destroyForcibly();
                throw e;
            }
        }

        private static Optional<Integer> portIn(Path log) throws IOException {
            return PORT.matcher(Files.readString(log))
                    .results()
                    .findFirst()
                    .map(port -> Integer.valueOf(port.group(1)));
        }

        HttpResponse<String> ask(String method, String path) throws IOException, InterruptedException {
            return HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                            .method(method, HttpRequest.BodyPublishers.noBody())
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
            boolean hangs = process.isAlive();
            process.destroyForcibly();
            assertThat(hangs).as("It ignored the request to stop").isFalse();
        }
    }
}
