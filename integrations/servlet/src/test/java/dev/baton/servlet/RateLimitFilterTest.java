package dev.baton.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(BatonExtension.class)
class RateLimitFilterTest {
    private final Tomcat tomcat = new Tomcat();

    @BeforeEach
    void start(Baton baton, @TempDir Path folder) throws Exception {
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "hello", new HttpServlet() {
                    @Override
                    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
                        response.setStatus(204);
                    }
                })
                .addMapping("/");
        RateLimiter limiter = baton.limiter("api", Limit.parse("1/h fixed").withName("a\"b\r\n"));
        context.addServletContainerInitializer(
                (types, servlets) -> servlets.addFilter("limit", new RateLimitFilter(limiter, Subjects.header("Key")))
                        .addMappingForUrlPatterns(null, true, "/*"),
                null);
        tomcat.start();
    }

    @AfterEach
    void stop() throws Exception {
        tomcat.stop();
        tomcat.destroy();
    }

    @Test
    void deniedRequestIsToldWhenToComeBack() throws Exception {
        assertThat(get("one").statusCode()).isEqualTo(204);
        HttpResponse<Void> denied = get("one");
        assertThat(denied.statusCode()).isEqualTo(429);
        long wait = denied.headers().firstValueAsLong("Retry-After").orElseThrow();
        assertThat(wait).isBetween(3500L, 3600L);
        assertThat(denied.headers().allValues("RateLimit-Policy")).containsExactly("\"a%22b%0D%0A\";q=1;w=3600");
        assertThat(denied.headers().allValues("RateLimit")).containsExactly("\"a%22b%0D%0A\";r=0;t=" + wait);
    }

    @Test
    void subjectsAreApartHoweverLongOrLikeAnAddress() throws Exception {
        for (String key : List.of("", "127.0.0.1", "address:127.0.0.1", "k".repeat(2000), "k".repeat(2001))) {
            assertThat(List.of(get(key).statusCode(), get(key).statusCode())).containsExactly(204, 429);
        }
    }

    @Test
    void outageIs503(BatonFixture fixture) throws Exception {
        fixture.startOutage();
        assertThat(get("one").statusCode()).isEqualTo(503);
    }

    private HttpResponse<Void> get(String key) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:"
                                        + tomcat.getConnector().getLocalPort()))
                                .header("Key", key)
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
    }
}
