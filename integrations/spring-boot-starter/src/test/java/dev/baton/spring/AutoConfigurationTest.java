package dev.baton.spring;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.tck.server.Deployment;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

class AutoConfigurationTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private static final int PORT = REDIS.dataNodes().get(0).port();

    @EnableAutoConfiguration
    static class Application {}

    @ParameterizedTest
    @ValueSource(strings = {"jedis", "lettuce", "redisson"})
    void uriOpensTheChosenDriver(String driver) {
        Contexts.BARE
                .withPropertyValues(
                        "baton.uri=" + REDIS.uri(),
                        "baton.backend=" + driver,
                        "baton.key-prefix=" + driver,
                        "baton.call-timeout= 30 Seconds")
                .run(context -> {
                    context.getBean(Baton.class).counter("c").set(7);
                    assertThat(REDIS.dataNodes().get(0).text("GET", driver + ":v1:counter:{c}"))
                            .isEqualTo("7");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"jedis", "lettuce"})
    void springsOwnSettingsAreUsedAndLeasesAreReleasedAtShutdown(String driver) {
        try (Baton other =
                Baton.builder().uri(REDIS.uri() + "/3").backend("jedis").connect()) {
            Lease lease;
            try (var context = new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .properties(
                            "spring.data.redis.host=127.0.0.1",
                            "spring.data.redis.port=" + PORT,
                            "spring.data.redis.database=3",
                            "spring.data.redis.client-type=" + driver,
                            "logging.level.root=error",
                            "baton.call-timeout=30s")
                    .run()) {
                lease = context.getBean(Baton.class).lock(driver).acquire();
                assertThat(other.lock(driver).tryAcquire()).isEmpty();
            }
            assertThat(lease.isHeld()).isFalse();
            assertThat(other.lock(driver).tryAcquire()).isPresent();
        }
    }

    @Test
    void redissonClientIsUsed() {
        Config config = new Config();
        config.useSingleServer().setAddress("redis://127.0.0.1:" + PORT);
        Contexts.BARE
                .withBean(
                        RedissonClient.class,
                        () -> Redisson.create(config),
                        bean -> bean.setDestroyMethodName("shutdown"))
                .run(context -> {
                    context.getBean(Baton.class).counter("wrapped").set(7);
                    assertThat(context.getBean(RedissonClient.class)
                                    .getAtomicLong("baton:v1:counter:{wrapped}")
                                    .get())
                            .isEqualTo(7);
                });
    }

    @Test
    void applicationsOwnBeanIsKept() {
        Baton own = Baton.connect("embedded:");
        Contexts.BARE
                .withBean("own", Baton.class, () -> own)
                .run(context -> assertThat(context).getBean(Baton.class).isSameAs(own));
    }

    @ParameterizedTest
    @CsvSource({
        "baton.uri=, baton.uri is not set, baton.uri=embedded:",
        "baton.uri=redis://127.0.0.1:1, Several backends, Mend",
        "baton.call-timeout=30, is not a duration, Mend"
    })
    void failedStartIsExplained(String setting, String cause, String action) {
        Contexts.EMBEDDED.withPropertyValues(setting).run(context -> {
            var analysis = new BatonFailureAnalyzer().analyze(context.getStartupFailure());
            assertThat(analysis.getDescription()).contains(cause);
            assertThat(analysis.getAction()).contains(action);
        });
    }

    @Test
    void settingsHaveMetadata() throws IOException {
        URL location = BatonAutoConfiguration.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation();
        try (var starter = new URLClassLoader(new URL[] {location}, null);
                var metadata = starter.getResourceAsStream("META-INF/spring-configuration-metadata.json")) {
            assertThat(metadata.readAllBytes()).asString(UTF_8).contains("baton.call-timeout", "How long one call");
        }
    }

    @Test
    void lockRegistryRunsOnThisSpringIntegration() {
        Contexts.EMBEDDED.run(context -> {
            Object registry = Class.forName("dev.baton.spring.integration.BatonLockRegistry")
                    .getConstructor(Baton.class, String.class)
                    .newInstance(context.getBean(Baton.class), "app");
            Lock lock = (Lock) Class.forName("org.springframework.integration.support.locks.LockRegistry")
                    .getMethod("obtain", Object.class)
                    .invoke(registry, "k");
            assertThat(lock.tryLock()).isTrue();
        });
    }
}
