package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import dev.baton.Baton;
import dev.baton.BatonTracer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Boot's own set-up of Micrometer Tracing over Brave, with nothing said about Baton. */
class TracingTest {
    private static final List<MutableSpan> ENDED = new CopyOnWriteArrayList<>();
    private static ConfigurableApplicationContext context;
    private static ObservationRegistry registry;
    private static Orders orders;

    @EnableAutoConfiguration
    static class Application {
        @Bean
        SpanHandler endedSpans() {
            return new SpanHandler() {
                @Override
                public boolean end(TraceContext trace, MutableSpan span, Cause cause) {
                    return ENDED.add(span);
                }
            };
        }

        /** The registry needs the meters, and this needs the client, so the client must not need the registry. */
        @Bean
        MeterBinder views(Baton baton) {
            return meters -> Gauge.builder("views", baton.counter("views")::get).register(meters);
        }
    }

    static class Orders {
        @Locked(key = "'order'")
        public void ship() {
            observe("work", () -> {});
        }

        @Locked(key = "'order'")
        public void shipInside(Runnable inner) {
            observe("between", inner);
        }

        @Locked(key = "'order'")
        public CompletableFuture<String> shipLater() {
            observe("work", () -> {});
            return CompletableFuture.supplyAsync(() -> "shipped");
        }

        /** The limit's answer comes on another thread, which then asks for the lock. */
        @RateLimited(limits = "100/s")
        @Locked(key = "'order'")
        public Mono<String> shipReactively() {
            return reactiveWork();
        }

        @QueueListener("mail")
        public void mail(String text) {
            observe("work", () -> {});
        }

        @QueueListener("texts")
        public Mono<String> text(String text) {
            return reactiveWork();
        }

        /** It finds its parent as {@code WebClient} does. */
        private static Mono<String> reactiveWork() {
            return Mono.deferContextual(subscriber -> {
                        Observation.createNotStarted("work", registry)
                                .parentObservation(subscriber.getOrDefault(ObservationThreadLocalAccessor.KEY, null))
                                .observe(() -> {});
                        return Mono.just("done");
                    })
                    .subscribeOn(Schedulers.parallel());
        }
    }

    @BeforeAll
    static void start() {
        context = Contexts.application(Application.class, Orders.class)
                .properties("management.tracing.sampling.probability=1")
                .run();
        registry = context.getBean(ObservationRegistry.class);
        orders = context.getBean(Orders.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @BeforeEach
    void forgetSpans() {
        ENDED.clear();
    }

    @Test
    void aLockedMethodRunsInsideItsHold() {
        observe("request", orders::ship);

        assertLineage("request", "lock wait");
        assertLineage("request", "lock hold", "work");
        assertThat(context.getBean(MeterRegistry.class)
                        .find("baton.span.lock.hold")
                        .timer())
                .isNotNull();
    }

    @Test
    void soDoesOneThatReturnsAFuture() {
        observe("request", () -> orders.shipLater().join());

        assertLineage("request", "lock hold", "work");
    }

    @Test
    void aCallInsideAnotherOnTheSameLockKeepsTheSpansBetweenThem() {
        observe("request", () -> orders.shipInside(orders::ship));

        assertLineage("request", "lock hold", "between", "work");
    }

    @Test
    void aPublisherIsTracedUnderItsSubscribersObservation() {
        Observation request = Observation.start("request", registry);
        orders.shipReactively()
                .contextWrite(subscriber -> subscriber.put(ObservationThreadLocalAccessor.KEY, request))
                .block();
        request.stop();

        assertLineage("request", "lock wait");
        assertLineage("request", "lock hold", "work");
    }

    @Test
    void aListenerGoesOnWithItsSendersTrace() {
        observe("request", () -> send("mail"));

        assertLineage("request", "send mail", "process mail", "work");
    }

    @Test
    void soDoesAReactiveOne() {
        observe("request", () -> send("texts"));

        assertLineage("request", "send texts", "process texts", "work");
    }

    @Test
    void withoutARegistryThereIsNoTracer() {
        Contexts.EMBEDDED.run(
                plain -> assertThat(plain.getBeanProvider(BatonTracer.class).getIfAvailable())
                        .isNull());
    }

    private static void send(String queue) {
        context.getBean(BatonQueues.class).queue(queue, String.class).send("hello");
    }

    private static void observe(String name, Runnable work) {
        Observation.createNotStarted(name, registry).observe(work);
    }

    /** Waits for spans of these names, of which each is the parent of the next. */
    private static void assertLineage(String... names) {
        for (int i = 1; i < names.length; i++) {
            assertThat(span(names[i]).parentId())
                    .as("the parent of %s", names[i])
                    .isEqualTo(span(names[i - 1]).id());
        }
    }

    private static MutableSpan span(String name) {
        return await().pollInterval(Duration.ofMillis(5))
                .until(
                        () -> ENDED.stream()
                                .filter(span -> name.equals(span.name()))
                                .findFirst()
                                .orElse(null),
                        Objects::nonNull);
    }
}
