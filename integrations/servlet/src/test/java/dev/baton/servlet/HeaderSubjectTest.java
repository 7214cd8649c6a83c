package dev.baton.servlet;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.server.Eventually.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.tck.server.Deployment;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** A limit of three by a header, before an application that rejects every key that starts with "wrong", except on /open. */
class HeaderSubjectTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    @AutoClose
    private final Jedis jedis = new Jedis(URI.create(REDIS.uri()));

    @AutoClose
    private final Baton baton = Baton.connect(REDIS.uri());

    private final RateLimiter limiter = baton.limiter("api", Limit.parse("3 per day fixed"));
    private final HttpClient http = HttpClient.newHttpClient();
    private final Tomcat tomcat = new Tomcat();

    private static final class Application extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            String key = request.getHeader("Key");
            int status = key.startsWith("wrong") && !request.getRequestURI().equals("/open") ? 401 : 204;
            if (key.contains("thrown")) {
                throw new SecurityException("The key is wrong");
            }
            if (key.contains("async")) {
                AsyncContext later = request.startAsync();
                later.start(() -> {
                    response.setStatus(status);
                    later.complete();
                });
            } else {
                response.setStatus(status);
            }
        }
    }

    @BeforeEach
    void prepare(@TempDir Path folder) {
        jedis.flushAll();
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Wrapper servlet = Tomcat.addServlet(context, "application", new Application());
        servlet.setAsyncSupported(true);
        servlet.addMapping("/");
        context.addServletContainerInitializer(
                (types, servlets) -> {
                    FilterRegistration.Dynamic filter =
                            servlets.addFilter("limit", new RateLimitFilter(limiter, Subjects.header("Key")));
                    filter.setAsyncSupported(true);
                    filter.addMappingForUrlPatterns(null, true, "/*");
                },
                null);
    }

    @AfterEach
    void stop() throws LifecycleException {
        tomcat.stop();
        tomcat.destroy();
    }

    @Test
    void onlyAHashReachesTheServer() throws LifecycleException {
        jedis.configSet("slowlog-max-len", "10000");
        jedis.configSet("slowlog-log-slower-than", "0");
        jedis.slowlogReset();
        tomcat.start();
        assertThat(statuses("hunter2", "wrong-hunter2")).containsExactly(204, 401);
        assertThat(jedis.slowlogGet(10_000).stream().flatMap(entry -> entry.getArgs().stream()))
                .anyMatch(argument -> argument.contains(subjectOf("hunter2")))
                .noneMatch(argument -> argument.contains("hunter2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"wrong", "wrong-async"})
    void rejectedValuesAreChargedToTheAddressAndAnAcceptedOneGoesOn(String wrong) throws LifecycleException {
        tomcat.start();
        assertThat(statuses("good", wrong)).containsExactly(204, 401);
        expect("the address has paid", () -> limiter.peek("rejected:127.0.0.1").remaining() == 2);
        assertThat(statuses("also-good", wrong + 2, wrong + 3, wrong + 4, "good"))
                .containsExactly(204, 401, 401, 429, 204);
    }

    @Test
    void rejectionOfAValueThatAnOpenPathAcceptedIsChargedToTheAddress() throws LifecycleException {
        tomcat.start();
        for (String key : List.of("wrong1", "wrong2", "wrong3")) {
            assertThat(send("/open", key).join()).isEqualTo(204);
            assertThat(statuses(key)).containsExactly(401);
            assertThat(limiter.peek(subjectOf(key)).remaining()).isEqualTo(1);
        }
        assertThat(send("/open", "wrong4").join()).isEqualTo(429);
    }

    @Test
    void rejectionByAnExceptionIsChargedToTheAddress() throws LifecycleException {
        tomcat.start();
        assertThat(statuses("thrown1", "thrown2", "thrown3", "thrown4")).containsExactly(500, 500, 500, 429);
    }

    @Test
    void anAddressWithRejectionsCannotPassItsLimitInABurst() throws LifecycleException {
        tomcat.start();
        assertThat(statuses("wrong")).containsExactly(401);
        assertThat(atOnce("wrong")).filteredOn(status -> status == 401).hasSize(2);
    }

    @Test
    void validKeysOfOneAddressNeverCompete() throws LifecycleException {
        tomcat.start();
        assertThat(statuses("", "", "", "")).containsExactly(204, 204, 204, 429);
        assertThat(atOnce("good")).containsOnly(204);
    }

    @Test
    void usageUnderTheValueItselfCarriesOverAlsoDuringADeploy() throws LifecycleException {
        String likeAHash = "ab".repeat(32);
        String longKey = "k".repeat(201);
        limiter.tryAcquire("header:good", 1);
        limiter.tryAcquire("header:" + likeAHash, 3);
        limiter.tryAcquire("header:" + Hashing.sha256().hashString(longKey, UTF_8), 3);
        tomcat.start();
        assertThat(statuses(likeAHash, longKey, "good")).containsExactly(429, 429, 204);
        assertThat(jedis.keys("*" + likeAHash + "*")).allMatch(key -> key.contains("header:" + likeAHash));

        assertThat(limiter.tryAcquire("header:good").remaining()).isOne();
        expect(
                "the later charge has carried over",
                () -> limiter.peek(subjectOf("good")).remaining() == 0);
    }

    private static String subjectOf(String key) {
        return "header-sha256:" + Hashing.sha256().hashString(key, UTF_8);
    }

    private List<Integer> statuses(String... keys) {
        return List.of(keys).stream().map(key -> send(key).join()).toList();
    }

    private List<Integer> atOnce(String prefix) {
        List<CompletableFuture<Integer>> sent =
                IntStream.range(0, 12).mapToObj(i -> send(prefix + i)).toList();
        return sent.stream().map(CompletableFuture::join).toList();
    }

    private CompletableFuture<Integer> send(String key) {
        return send("/", key);
    }

    private CompletableFuture<Integer> send(String path, String key) {
        URI uri = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path);
        return http.sendAsync(
                        HttpRequest.newBuilder(uri).header("Key", key).build(), HttpResponse.BodyHandlers.discarding())
                .thenApply(HttpResponse::statusCode);
    }
}
