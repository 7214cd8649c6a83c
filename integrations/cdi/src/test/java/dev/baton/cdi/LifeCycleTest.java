package dev.baton.cdi;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.queue.PayloadCodec;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.EventMetadata;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.weld.environment.se.WeldContainer;
import org.jboss.weld.environment.se.events.ContainerInitialized;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

    @AutoClose
    private final Deployment redis = Deployment.start(STANDALONE);

    private final Server server = redis.dataNodes().get(0);
    private final Application application = new Application().with("baton.uri=" + redis.uri());

    @ApplicationScoped
    static class Shipping {
        @Inject
        Baton baton;

        void start(@Observes Startup start) {
            baton.queue("parcels", PayloadCodec.utf8()).send("hat");
            EVENTS.add("started with workers: " + hasWorkers());
        }

        @QueueListener(value = "parcels", gracePeriod = "1m")
        void ship(String parcel) {
            EVENTS.add("shipping");
            awaitEvent("may ship");
            EVENTS.add("shipped " + baton.counter("shipped").add(1));
        }

        @Locked(key = "books")
        void closeTheBooks() {
            EVENTS.add("counting");
            awaitEvent("may count");
            EVENTS.add("counted");
        }

        void stop(@Observes Shutdown shutdown) {
            EVENTS.add("stopping");
        }

        @PreDestroy
        void destroy() {
            EVENTS.add("destroyed after " + baton.counter("shipped").get());
        }

        private boolean hasWorkers() {
            return !baton.queue("parcels", PayloadCodec.utf8())
                    .workers(1)
                    .items()
                    .isEmpty();
        }
    }

    static class FailsLast {
        void start(@Observes @Priority(Integer.MAX_VALUE) Startup start) {
            awaitEvent("shipped 1");
            throw new IllegalStateException("no start");
        }
    }

    static class FailsFirst {
        void start(@Observes @Initialized(ApplicationScoped.class) Object start, Baton baton, EventMetadata event) {
            assertThat(event.getQualifiers()).contains(Initialized.Literal.APPLICATION);
            throw new IllegalStateException("no start");
        }
    }

    static class FailsOnWeldsEvent {
        void start(@Observes ContainerInitialized start, Baton baton) {
            throw new IllegalStateException("no start");
        }
    }

    @ApplicationScoped
    static class WrongListener {
        @QueueListener("parcels")
        void ship() {}
    }

    static class OwnClient {
        @Produces
        @Singleton
        Baton baton() {
            return Baton.connect(ConfigProvider.getConfig().getValue("own.uri", String.class));
        }

        void close(@Disposes Baton baton) {
            EVENTS.add("disposed with workers: "
                    + baton.queue("parcels", PayloadCodec.utf8())
                            .workers(1)
                            .items()
                            .size());
            baton.close();
        }
    }

    static class Registries {
        @Produces
        @Singleton
        MeterRegistry registry() {
            return new SimpleMeterRegistry();
        }
    }

    @BeforeEach
    void forget() {
        EVENTS.clear();
    }

    @Test
    void workEndsBeforeTheBeansAndTheyBeforeTheClient() {
        WeldContainer container = application.with(Shipping.class).start();
        Baton baton = container.select(Baton.class).get();
        awaitEvent("shipping");
        new Thread(container.select(Shipping.class).get()::closeTheBooks).start();
        awaitEvent("counting");

        CompletableFuture<Void> closed = new CompletableFuture<>();
        Thread closer = new Thread(() -> {
            container.close();
            closed.complete(null);
        });
        closer.start();
        await().until(() -> isIn(closer, "Workers"));
        EVENTS.add("may ship");
        await().atMost(ofSeconds(30)).until(() -> isIn(closer, "RunningCalls"));
        EVENTS.add("may count");

        assertThat(closed).succeedsWithin(ofSeconds(30));
        assertThat(EVENTS)
                .containsExactly(
                        "started with workers: false",
                        "shipping",
                        "counting",
                        "may ship",
                        "shipped 1",
                        "stopping",
                        "may count",
                        "counted",
                        "destroyed after 1");
        assertThatThrownBy(baton.counter("shipped")::get).hasMessageContaining("closed");
        assertNoConnectionIsLeft();
    }

    @Test
    void shutdownGivesUpOnAGuardedCallAfterItsTimeout() {
        EVENTS.add("may ship");
        WeldContainer container = application
                .with("baton.shutdown-timeout=50ms")
                .with(Shipping.class)
                .start();
        Shipping shipping = container.select(Shipping.class).get();
        CompletableFuture<Void> call =
                CompletableFuture.runAsync(shipping::closeTheBooks, task -> new Thread(task).start());
        awaitEvent("counting");
        CompletableFuture<Void> closed = CompletableFuture.runAsync(container::close, task -> new Thread(task).start());
        await().atMost(ofSeconds(20)).until(() -> EVENTS.stream().anyMatch(event -> event.startsWith("destroyed")));
        assertThat(call).isNotDone();
        EVENTS.add("may count");
        assertThat(closed).succeedsWithin(ofSeconds(30));
    }

    @Test
    void healthAndMetersShowTheClient() {
        EVENTS.add("may ship");
        application.with(Shipping.class, Registries.class).with("baton.monitored-queues=mail, sms");
        try (WeldContainer container = application.start()) {
            awaitEvent("shipped 1");
            MeterRegistry meters = container.select(MeterRegistry.class).get();
            assertThat(meters.find("baton.calls").timers()).isNotEmpty();
            assertThat(meters.find("baton.queue.lag").meters())
                    .map(meter -> meter.getId().getTag("queue"))
                    .containsExactlyInAnyOrder("parcels", "mail", "sms");
            HealthCheck check = container
                    .select(HealthCheck.class, Readiness.Literal.INSTANCE)
                    .get();
            assertThat(check.call().getStatus()).isEqualTo(HealthCheckResponse.Status.UP);
        }
    }

    @Test
    void serverThatIsDownFailsTheStartOrElseTheHealthCheck() {
        server.kill();
        application.with("baton.call-timeout=300ms").assertRefused("UnavailableException");
        try (WeldContainer container =
                application.with("baton.start-while-down=yes").start()) {
            HealthCheckResponse health = container
                    .select(HealthCheck.class, Readiness.Literal.INSTANCE)
                    .get()
                    .call();
            assertThat(health.getStatus()).isEqualTo(HealthCheckResponse.Status.DOWN);
            assertThat(health.getData().orElseThrow().get("problems"))
                    .asString()
                    .containsIgnoringCase("unavailable");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {FailsFirst.class, FailsOnWeldsEvent.class, WrongListener.class, FailsLast.class})
    void startThatFailsLeavesNothingOpen(Class<?> culprit) {
        EVENTS.add("may ship");
        application
                .with(Shipping.class, culprit)
                .assertRefused(culprit == WrongListener.class ? "one parameter" : "no start");
        assertNoConnectionIsLeft();
    }

    @Test
    void startThatFailsStopsTheListenersAndThenDisposesOfTheApplicationsClient() {
        EVENTS.add("may ship");
        new Application()
                .with("own.uri=" + redis.uri())
                .with(Shipping.class, OwnClient.class, FailsLast.class)
                .assertRefused("no start");
        assertThat(EVENTS).endsWith("disposed with workers: 0");
    }

    private void assertNoConnectionIsLeft() {
        await().atMost(ofSeconds(30))
                .untilAsserted(
                        () -> assertThat(server.text("CLIENT", "LIST").strip()).hasLineCount(1));
    }

    private static boolean isIn(Thread thread, String className) {
        return List.of(thread.getStackTrace()).stream()
                .anyMatch(frame -> frame.getClassName().endsWith("." + className));
    }

    private static void awaitEvent(String event) {
        await().atMost(ofSeconds(60)).until(() -> EVENTS.contains(event));
    }
}
