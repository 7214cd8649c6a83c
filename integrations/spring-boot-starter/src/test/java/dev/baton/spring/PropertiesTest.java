package dev.baton.spring;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.CaseFormat;
import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.micrometer.BatonMetrics;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

/**
 * Each property has an effect, or fails the start. Those of HTTP are set in {@code WebContract}, on both servers, and the
 * console has tests of its own.
 */
class PropertiesTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private static final Server SERVER = REDIS.dataNodes().get(0);
    private static final ApplicationContextRunner ON_REDIS =
            Contexts.BARE.withPropertyValues("baton.uri=" + REDIS.uri(), "baton.backend=jedis");

    private static final Map<String, Runnable> EFFECTS = Map.ofEntries(
            Map.entry(
                    "uri",
                    () -> with("", baton -> {
                        baton.counter("uri").set(7);
                        assertThat(SERVER.text("GET", "baton:v1:counter:{uri}")).isEqualTo("7");
                    })),
            Map.entry("backend", () -> assertRefused(ON_REDIS.withPropertyValues("baton.backend=odbc"), "odbc")),
            Map.entry(
                    "keyPrefix",
                    () -> with("baton.key-prefix= shop ", baton -> {
                        baton.counter("c").set(7);
                        assertThat(SERVER.text("GET", "shop:v1:counter:{c}")).isEqualTo("7");
                    })),
            Map.entry(
                    "callTimeout",
                    () -> with("baton.call-timeout=1 Minute", baton -> {
                        LeaseOptions options = LeaseOptions.defaults();
                        baton.lock("l", options.withReplicas(1, ofSeconds(59)));
                        assertThatThrownBy(() -> baton.lock("l", options.withReplicas(1, ofSeconds(61))))
                                .hasMessageContaining("call timeout");
                    })),
            Map.entry("startWhileDown", PropertiesTest::startsWhileDown),
            Map.entry("acceptDataLoss", PropertiesTest::usesAnEvictingServer),
            Map.entry("functions", PropertiesTest::loadsFunctions),
            Map.entry("combineAcrossObjects", PropertiesTest::combinesUnlessTurnedOff),
            Map.entry("maxPendingCalls", () -> with("baton.max-pending-calls=1", PropertiesTest::refusesASecondCall)),
            Map.entry(
                    "maxPayloadSize",
                    () -> with("baton.max-payload-size=1KB", baton -> {
                        WorkQueue<byte[]> queue = baton.queue("q", PayloadCodec.bytes());
                        queue.send(new byte[1024]);
                        assertThatThrownBy(() -> queue.send(new byte[1025]))
                                .isInstanceOf(IllegalArgumentException.class);
                    })),
            Map.entry(
                    "monitoredQueues",
                    () -> Contexts.EMBEDDED
                            .withPropertyValues("baton.monitored-queues=mail, sms")
                            .run(context -> {
                                MeterRegistry registry = new SimpleMeterRegistry();
                                context.getBean(BatonMetrics.class).bindTo(registry);
                                assertThat(registry.find("baton.queue.lag")
                                                .tag("queue", "sms")
                                                .meters())
                                        .hasSize(1);
                            })),
            Map.entry("shutdownTimeout", PropertiesTest::givesUpOnRunningWork));

    @TestFactory
    Stream<DynamicTest> eachPropertyHasItsEffect() {
        return namesOf(BatonProperties.class)
                .filter(name -> !name.matches("http|idempotency|console"))
                .map(name -> dynamicTest(
                        name,
                        () -> requireNonNull(EFFECTS.get(name), "It has no test")
                                .run()));
    }

    @Test
    void eachPropertyOfHttpIsSetInTheContractOfBothServers() {
        Map.of("http", BatonProperties.Http.class, "idempotency", BatonProperties.IdempotencyKeys.class)
                .forEach((group, type) -> assertThat(namesOf(type))
                        .map(name -> CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, name))
                        .allSatisfy(name -> assertThat(WebContract.PROPERTIES)
                                .containsPattern("baton\\." + group + "\\.\\w+\\." + name + "=")));
    }

    @ParameterizedTest
    @CsvSource({
        "baton.call-timout=1s, baton.call-timout",
        "baton.http.api.limit=1/s, baton.http.api.limit",
        "baton.http.api.paths=/api/*, it has no limits",
        "baton.http.api.limits=1/s;baton.http.api.subject=header:, none of address",
        "baton.http.api.limits=1/s;baton.http.api.plans=gold, no bean named",
        "baton.idempotency.api.window=0, baton.idempotency.api is wrong",
        "baton.shutdown-timeout=soon, baton.shutdown-timeout is wrong",
        "baton.uri=;baton.backend=jedis, baton.backend would have no effect"
    })
    void settingThatWouldDoNothingFailsTheStart(String settings, String cause) {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BatonAutoConfiguration.class))
                .withPropertyValues("baton.uri=embedded:")
                .withPropertyValues(settings.split(";", -1))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(cause));
    }

    @Test
    void settingsOfTheClientAreRefusedBesideAClientOfTheApplicationsOwn() {
        ApplicationContextRunner own = Contexts.BARE.withBean("own", Baton.class, () -> Baton.connect("embedded:"));
        assertRefused(own.withPropertyValues("baton.uri=embedded:other"), "baton.uri would have no effect");
        assertRefused(own.withPropertyValues("baton.backend=jedis"), "baton.backend would have no effect");
        own.withPropertyValues("baton.uri=").run(context -> assertThat(context).hasNotFailed());
        assertRefused(own.withPropertyValues("baton.keyPrefix=shop"), "baton.key-prefix would have no effect");
        assertRefused(
                own.withBean("tuning", BatonCustomizer.class, () -> builder -> {}), "tuning would have no effect");
    }

    static class ReadsTwo {
        @Value("${baton.key-prefix:app}")
        String prefix;

        @Bean
        Baton own(@Value("${baton.uri}") String uri) {
            return Baton.builder().uri(uri).keyPrefix(prefix).connect();
        }
    }

    static class ReadsAll {
        @Bean
        Baton own(BatonProperties settings) {
            return Baton.builder()
                    .uri(settings.uri())
                    .keyPrefix(settings.keyPrefix())
                    .connect();
        }
    }

    @TestConfiguration(proxyBeanMethods = false)
    static class StandsIn {
        @Bean
        Baton own() {
            return Baton.connect("embedded:");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {ReadsTwo.class, ReadsAll.class, StandsIn.class})
    void settingsAreAcceptedBesideAClientThatReadsThemOrStandsInForATest(Class<?> configuration) {
        Contexts.EMBEDDED
                .withUserConfiguration(configuration)
                .withPropertyValues("baton.key-prefix=shop")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void settingThatSuchAClientDoesNotReadIsRefused() {
        assertRefused(
                Contexts.EMBEDDED.withUserConfiguration(ReadsTwo.class).withPropertyValues("baton.functions=true"),
                ": baton.functions would have no effect");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void processWithNoWebServerStartsAndSaysThatItAppliesNoHttpRules(CapturedOutput output) {
        Contexts.application()
                .properties(
                        "logging.level.dev.baton.spring.UnusedSettings=info",
                        "baton.http.api.limits=1/s",
                        "baton.idempotency.pay.paths=/pay")
                .run()
                .close();
        assertThat(output).contains("baton.http.api, baton.idempotency.pay", "no web server");
    }

    @Test
    void healthIndicatorCanBeTurnedOnAgainstTheDefault() {
        Contexts.EMBEDDED
                .withPropertyValues("management.health.defaults.enabled=false", "management.health.baton.enabled=true")
                .run(context -> assertThat(context).hasBean("batonHealthIndicator"));
    }

    private static void startsWhileDown() {
        try (Deployment stopped = Deployment.start(STANDALONE)) {
            stopped.dataNodes().get(0).kill();
            ApplicationContextRunner down =
                    ON_REDIS.withPropertyValues("baton.uri=" + stopped.uri(), "baton.call-timeout=200ms");
            down.run(context -> assertThat(context).hasFailed());
            down.withPropertyValues("baton.start-while-down=true")
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    private static void usesAnEvictingServer() {
        SERVER.command("CONFIG", "SET", "maxmemory", "1gb");
        SERVER.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        try {
            with(
                    "baton.accept-data-loss=on-eviction",
                    baton -> assertThat(baton.counter("evicting").add(1)).isOne());
        } finally {
            SERVER.command("CONFIG", "SET", "maxmemory-policy", "noeviction");
        }
    }

    private static void loadsFunctions() {
        ApplicationContextRunner functions = ON_REDIS.withPropertyValues("baton.functions=true");
        if (SERVER.text("INFO", "server").contains("redis_version:6.")) {
            assertRefused(functions, "Functions");
            return;
        }
        functions.run(context -> {
            context.getBean(Baton.class).counter("functions").add(1);
            assertThat(SERVER.text("INFO", "commandstats")).contains("cmdstat_fcall");
        });
    }

    private static void combinesUnlessTurnedOff() {
        with(
                "baton.key-prefix=combining",
                baton -> assertThat(triesForAProof(baton, "combining")).isTrue());
        ON_REDIS.withPropertyValues("baton.key-prefix=single", "baton.combine-across-objects=false")
                .run(context -> assertThat(triesForAProof(context.getBean(Baton.class), "single"))
                        .isFalse());
    }

    private static boolean triesForAProof(Baton baton, String prefix) {
        baton.lock("first").acquire().release();
        List<CompletableFuture<Lease>> overlapping;
        SERVER.pause();
        try {
            overlapping = IntStream.range(0, 100)
                    .mapToObj(n -> baton.lock("l" + n).async().acquire())
                    .toList();
        } finally {
            SERVER.resume();
        }
        overlapping.forEach(lease -> lease.join().release());
        return !List.of().equals(SERVER.command("KEYS", prefix + ":v1:proof:*"));
    }

    private static void refusesASecondCall(Baton baton) {
        baton.counter("first").add(1);
        SERVER.pause();
        try {
            var unused = baton.counter("first").async().add(1);
            assertThatThrownBy(() -> baton.counter("second").add(1)).hasMessageContaining("pending");
        } finally {
            SERVER.resume();
        }
    }

    private static void givesUpOnRunningWork() {
        Contexts.EMBEDDED
                .withPropertyValues("baton.shutdown-timeout=10ms", "spring.lifecycle.timeout-per-shutdown-phase=1h")
                .withBean(ReturnTypesTest.JavaReturnTypes.class)
                .run(context -> {
                    CompletableFuture<String> work = new CompletableFuture<>();
                    var unused = context.getBean(ReturnTypesTest.JavaReturnTypes.class)
                            .lockedStage("k", () -> work);
                    assertThat(CompletableFuture.runAsync(context::stop)).succeedsWithin(ofSeconds(30));
                    work.complete("done");
                });
    }

    private static Stream<String> namesOf(Class<?> settings) {
        return Stream.of(settings.getRecordComponents()).map(RecordComponent::getName);
    }

    private static void with(String setting, Consumer<Baton> check) {
        ON_REDIS.withPropertyValues(setting).run(context -> check.accept(context.getBean(Baton.class)));
    }

    private static void assertRefused(ApplicationContextRunner application, String cause) {
        application.run(context -> assertThat(context).getFailure().hasStackTraceContaining(cause));
    }
}
