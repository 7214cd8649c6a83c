package com.example.sale;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.baton.tck.server.Deployment;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class SaleTest {
    private static final int UNITS = 60;

    @AutoClose
    private final Deployment redis = Deployment.start(STANDALONE);

    private final HttpClient http = HttpClient.newHttpClient();
    private final List<Process> instances = new ArrayList<>();

    @AfterEach
    void stop() {
        instances.forEach(Process::destroyForcibly);
    }

    @Test
    void nothingIsOversoldOrLostWhenAnInstanceIsKilled() throws Exception {
        String jedis = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> jar.matches(".*/(jedis|commons-pool2|gson|json|redis-authx-core)-[^/]*"))
                .collect(joining(","));
        start("lettuce", "");
        start("jedis", jedis);
        List<Integer> ports = instances.stream().map(SaleTest::port).toList();
        int survivor = ports.get(1);
        assertThat(IntStream.range(0, 4)
                        .map(i -> ask(ports.get(i % 2), "PUT", "/orders/unpaid" + i + "?user=greedy")
                                .statusCode()))
                .containsExactly(200, 200, 200, 429);

        Set<Integer> paid = ConcurrentHashMap.newKeySet();
        AtomicInteger buyers = new AtomicInteger();
        AtomicInteger unanswered = new AtomicInteger();
        ExecutorService crowd = Executors.newFixedThreadPool(8);
        crowd.invokeAll(Collections.nCopies(8, (Callable<Boolean>) () -> {
                    while (paid.size() < UNITS) {
                        int id = buyers.incrementAndGet();
                        if (id == UNITS / 2) {
                            instances.get(0).destroyForcibly();
                        }
                        BiPredicate<String, String> succeeds = (method, path) -> {
                            try {
                                return ask(ports.get(id % 2), method, path).statusCode() == 200;
                            } catch (CompletionException dead) {
                                unanswered.incrementAndGet();
                                return ask(survivor, method, path).statusCode() == 200;
                            }
                        };
                        if (succeeds.test("PUT", "/orders/" + id + "?user=" + id)
                                && succeeds.test("POST", "/orders/" + id + "/payment")) {
                            paid.add(id);
                        }
                    }
                    return true;
                }))
                .forEach(Futures::getUnchecked);
        crowd.shutdown();

        assertThat(unanswered).hasPositiveValue();
        assertThat(paid).hasSize(UNITS);
        await().atMost(ofSeconds(60))
                .untilAsserted(() -> assertThat(ask(survivor, "GET", "/stock").body())
                        .isEqualTo("0 available, 0 reserved, 60 sold, 60 shipped"));
        assertThat(ask(survivor, "POST", "/orders/unpaid0/payment").body()).isEqualTo("LAPSED");
    }

    private void start(String driver, String moreJars) throws IOException {
        instances.add(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dloader.path=" + moreJars,
                        "-cp",
                        "target/flash-sale.jar",
                        "org.springframework.boot.loader.launch.PropertiesLauncher",
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--baton.uri=" + redis.uri(),
                        "--baton.backend=" + driver,
                        "--baton.call-timeout=30s",
                        "--sale.units=" + UNITS,
                        "--sale.limit=3/h",
                        "--sale.time-to-pay=5s",
                        "--sale.shipping-timeout=2s")
                .redirectErrorStream(true)
                .start());
    }

    private static int port(Process instance) {
        CompletableFuture<Integer> port = new CompletableFuture<>();
        new Thread(() -> {
                    StringBuilder log = new StringBuilder();
                    instance.inputReader(UTF_8).lines().forEach(line -> {
                        log.append(line).append('\n');
                        Pattern.compile("Tomcat started on port ([0-9]+)")
                                .matcher(line)
                                .results()
                                .forEach(found -> port.complete(Integer.valueOf(found.group(1))));
                    });
                    port.completeExceptionally(new AssertionError(log));
                })
                .start();
        return port.join();
    }

    private HttpResponse<String> ask(int port, String method, String path) {
        return http.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
