package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.embedded.EmbeddedServer;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class WebTest {
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration",
                "org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration"
            })
    @RestController
    static class Application {
        @GetMapping("/api/plain")
        String plain() {
            return "hello";
        }

        /** It has the order of Spring Security's filters. */
        @Bean
        FilterRegistrationBean<Filter> security() {
            FilterRegistrationBean<Filter> bean = new FilterRegistrationBean<>(
                    (request, response, chain) -> ((HttpServletResponse) response).sendError(401));
            bean.addUrlPatterns("/api/secured");
            bean.setOrder(-100);
            return bean;
        }

        @GetMapping("/closed")
        String others() {
            return "hello";
        }

        @GetMapping("/tenant/data")
        String tenant() {
            return "hello";
        }

        /** It sends strangers to sign in, and names a user's tenant in a header. */
        @Bean
        FilterRegistrationBean<Filter> tenants() {
            FilterRegistrationBean<Filter> bean = new FilterRegistrationBean<>((request, response, chain) -> {
                HttpServletRequest call = (HttpServletRequest) request;
                if (call.getParameter("user") == null) {
                    ((HttpServletResponse) response).sendRedirect("/login");
                    return;
                }
                chain.doFilter(
                        new HttpServletRequestWrapper(call) {
                            @Override
                            public String getHeader(String name) {
                                return name.equals("X-Tenant")
                                        ? "tenant-of-" + call.getParameter("user")
                                        : super.getHeader(name);
                            }
                        },
                        response);
            });
            bean.addUrlPatterns("/tenant/*");
            return bean;
        }

        @GetMapping("/annotated")
        @RateLimited(limits = "1/h")
        String annotated() {
            return "hello";
        }
    }

    @AutoClose
    private static final ConfigurableApplicationContext CONTEXT = new SpringApplicationBuilder(Application.class)
            .properties(
                    "server.address=127.0.0.1",
                    "server.port=0",
                    "logging.level.root=error",
                    "baton.uri=embedded:web",
                    "baton.monitored-queues=mail",
                    "baton.http.api.paths=/api/**",
                    "baton.http.api.limits=1/h",
                    "baton.http.api.subject=Header: X-Key",
                    "baton.http.tenant.paths=/tenant/**",
                    "baton.http.tenant.limits=1/h",
                    "baton.http.tenant.subject=header:X-Tenant",
                    "baton.http.closed.paths=/closed",
                    "baton.http.closed.limits=0/s",
                    "management.health.redis.enabled=false",
                    "management.endpoint.health.show-details=always",
                    "management.endpoints.web.exposure.include=health,metrics")
            .run();

    @ParameterizedTest
    @ValueSource(strings = {"/api/plain", "/annotated"})
    void secondRequestIs429(String path) throws Exception {
        assertThat(get(path).body()).isEqualTo("hello");
        HttpResponse<String> denied = get(path);
        assertThat(denied.statusCode()).isEqualTo(429);
        assertThat(denied.headers().map()).containsKeys("retry-after", "ratelimit", "ratelimit-policy");
    }

    @Test
    void limitOfZeroIs429WithNoTimeToRetry() throws Exception {
        HttpResponse<String> denied = get("/closed");
        assertThat(denied.statusCode()).isEqualTo(429);
        assertThat(denied.headers().map()).doesNotContainKey("retry-after");
        assertThat(denied.body()).contains("Do not try again");
    }

    @Test
    void keysThatASecurityFilterRejectsAreChargedToTheAddress() throws Exception {
        assertThat(get("/api/secured", "X-Key", "a guess").statusCode()).isEqualTo(401);
        assertThat(get("/api/secured", "X-Key", "another").statusCode()).isEqualTo(429);
    }

    @Test
    void headerThatTheApplicationsFilterSetsIsTheSubject() throws Exception {
        assertThat(get("/tenant/data?user=ann").statusCode()).isEqualTo(200);
        assertThat(get("/tenant/data?user=bob").statusCode()).isEqualTo(200);
        assertThat(get("/tenant/data?user=ann", "X-Tenant", "another").statusCode())
                .isEqualTo(429);
    }

    @Test
    void strangerSpendsNoneOfATenantsPermits() throws Exception {
        assertThat(get("/tenant/data", "X-Tenant", "tenant-of-cy").statusCode()).isEqualTo(302);
        assertThat(get("/tenant/data?user=cy", "X-Tenant", "tenant-of-cy").statusCode())
                .isEqualTo(200);
    }

    @Test
    void healthFollowsTheServer() throws Exception {
        assertThat(get("/actuator/health/baton").body()).contains("UP");
        EmbeddedServer.named("web").setFailing(true);
        try {
            assertThat(get("/actuator/health/baton").body()).contains("DOWN");
        } finally {
            EmbeddedServer.named("web").setFailing(false);
        }
    }

    @Test
    void metersAreBound() throws Exception {
        assertThat(get("/actuator/metrics/baton.queue.messages").body()).contains("mail", "in_flight");
    }

    private static HttpResponse<String> get(String path) throws Exception {
        return get(path, "Accept", "*/*");
    }

    private static HttpResponse<String> get(String path, String header, String value) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + CONTEXT.getEnvironment().getProperty("local.server.port") + path);
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).header(header, value).build(), HttpResponse.BodyHandlers.ofString());
    }
}
