package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.BatonTracer;
import dev.baton.cdi.internal.client.Settings;
import dev.baton.guard.http.LimitRule;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.lock.LeaseOptions;
import dev.baton.micrometer.BatonTracing;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each setting has an effect, or fails the start. */
class SettingsTest {
    @Singleton
    static class Additions implements BatonListener, BatonCustomizer {
        final CompletableFuture<String> limiter = new CompletableFuture<>();
        final CompletableFuture<Observation.Context> span = new CompletableFuture<>();
        volatile boolean customized;

        @Override
        public void onDecision(String name, Decision decision) {
            limiter.complete(name);
        }

        @Override
        public void customize(Baton.Builder builder) {
            customized = true;
        }

        @Produces
        BatonTracer tracer() {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig().observationHandler(context -> span.complete(context));
            return new BatonTracing(registry);
        }
    }

    static class Own {
        static volatile Baton made;

        @Produces
        @Singleton
        Baton baton(@ConfigProperty(name = "baton.uri") String uri) {
            made = Baton.connect(uri);
            return made;
        }

        void close(@Disposes Baton baton) {
            baton.close();
        }
    }

    static class StandIn {
        @Produces
        @Singleton
        @Alternative
        @Priority(1)
        Baton baton() {
            return Baton.connect("embedded:");
        }

        void close(@Disposes Baton baton) {
            baton.close();
        }
    }

    @Test
    void settingsAreReadAsPeopleTypeThemAndTheEnvironmentWins() {
        try (Deployment redis = Deployment.start(STANDALONE)) {
            Server server = redis.dataNodes().get(0);
            server.command("CONFIG", "SET", "maxmemory", "1gb");
            server.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
            Application application = new Application()
                    .with("BATON_URI=" + redis.uri(), "baton.uri=embedded:", "baton.backend=jedis ")
                    .with("baton.key-prefix=file", "BATON_KEYPREFIX= shop ", "BATON_CALL_TIMEOUT=1 Minute")
                    .with("baton.maxPayloadSize=1 kb", "baton.functions=Off", "baton.max-pending-calls=")
                    .with("BATON_SERVER=/usr/bin/redis-server", "BATON_PORT_6379_TCP=tcp://10.0.0.1:6379");
            application.assertRefused("evict");

            application.with("baton.accept-data-loss[0]=on restart", "baton.accept-data-loss[1]=ON_EVICTION");
            try (WeldContainer container = application.start()) {
                Baton baton = container.select(Baton.class).get();
                baton.counter("c").set(7);
                assertThat(server.text("GET", "shop:v1:counter:{c}")).isEqualTo("7");
                LeaseOptions options = LeaseOptions.defaults();
                baton.lock("l", options.withReplicas(1, ofSeconds(59)));
                assertThatThrownBy(() -> baton.lock("l", options.withReplicas(1, ofSeconds(61))))
                        .hasMessageContaining("call timeout");
                WorkQueue<byte[]> queue = baton.queue("q", PayloadCodec.bytes());
                queue.send(new byte[1024]);
                assertThatThrownBy(() -> queue.send(new byte[1025])).isInstanceOf(IllegalArgumentException.class);
            }
        }
    }

    @Test
    void variablesChangeTheRulesOfAFileAndAddTheirOwn() {
        Application application = Application.embedded()
                .with(
                        "baton.http.myApi.limits=1/s",
                        "BATON_HTTP_MY_API_LIMITS=2/s, 5/m",
                        "baton.http.myApi.paths=/a,/b")
                .with("BATON_HTTP_SIGN_UP_LIMITS=3/s", "BATON_HTTP_SIGN_UP_EXCLUDE_PATHS=/health");
        try (WeldContainer container = application.start()) {
            Map<String, LimitRule.Settings> rules =
                    container.select(Settings.class).get().httpRules();
            assertThat(rules).containsOnlyKeys("myApi", "sign-up");
            assertThat(rules.get("myApi").limits()).isEqualTo("2/s, 5/m");
            assertThat(rules.get("myApi").paths()).containsExactly("/a", "/b");
            assertThat(rules.get("sign-up").excludePaths()).isEqualTo(List.of("/health"));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "baton.call-timout=1s | baton.call-timout is none of Baton's settings",
                "BATON_KEY_PREFX=shop | is none of Baton's settings",
                "baton.idempotency.api.paths=/* | baton.idempotency.api.paths would have no effect",
                "baton.functions=maybe | baton.functions: \"maybe\" is neither true nor false",
                "baton.key-prefix=${missing} | baton.key-prefix refers to a property that is not set",
                "baton.uri= | Baton has no server",
                "baton.http.api.limits=1/s;baton.http.api.plans=gold | baton.http.api is wrong: there is no Plans bean"
            })
    void settingThatCannotWorkFailsTheStart(String settings, String message) {
        Application.embedded().with(settings.split(";")).assertRefused(message);
    }

    @Test
    void beansAddToTheClient() {
        try (WeldContainer container =
                Application.embedded().with(Additions.class).start()) {
            Baton baton = container.select(Baton.class).get();
            baton.limiter("mail", Limit.parse("1/s")).tryAcquire("ann");
            baton.queue("q", PayloadCodec.utf8()).send("traced");
            Additions additions = container.select(Additions.class).get();
            assertThat(additions.limiter).succeedsWithin(ofSeconds(30)).isEqualTo("mail");
            assertThat(additions.span).isCompleted();
            assertThat(additions.customized).isTrue();
        }
    }

    @Test
    void applicationsOwnClientIsUsedAndMayReadASetting() {
        try (WeldContainer container = Application.embedded().with(Own.class).start()) {
            assertThat(container.select(Baton.class).get()).isSameAs(Own.made);
        }
    }

    @Test
    void whatItDoesNotReadIsRefusedUnlessItStandsIn() {
        Application.embedded()
                .with(Own.class, Additions.class)
                .with("BATON_KEY_PREFIX=shop")
                .assertRefused("baton.key-prefix and the BatonCustomizer of " + Additions.class.getName()
                        + " would have no effect");
        Application.embedded().with(StandIn.class).start().close();
    }
}
