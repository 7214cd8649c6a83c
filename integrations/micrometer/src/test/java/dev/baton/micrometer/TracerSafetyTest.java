package dev.baton.micrometer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.BatonTracer;
import dev.baton.Registration;
import dev.baton.junit.BatonExtension;
import dev.baton.junit.BatonFixture;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tracing must not harm the calls that it traces, nor the application's meters. */
@ExtendWith(BatonExtension.class)
class TracerSafetyTest {
    private static final Duration WAIT = Duration.ofMinutes(1);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "startLockWait",
                "startHold",
                "startSend",
                "headers",
                "startHandling",
                "makeCurrent",
                "close",
                "end"
            })
    void callsSucceedWhicheverMethodOfTheTracerFails(String failing, BatonFixture fixture) {
        AtomicInteger failures = new AtomicInteger();
        Baton throwing = fixture.connect(settings -> settings.tracer(broken(failing, failures, true)));
        Baton returningNull = fixture.connect(settings -> settings.tracer(broken(failing, failures, false)));

        use(throwing, "first", fixture);
        use(returningNull, "second", fixture);

        assertThat(failures).hasPositiveValue();
    }

    @Test
    void theTimersOfObservationsStayFewAndFitBesideBatonsMeters(BatonFixture fixture) {
        PrometheusMeterRegistry meters =
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();
        ObservationRegistry observations = ObservationRegistry.create();
        observations
                .observationConfig()
                .observationHandler(
                        DefaultMeterObservationHandler.builder(meters).build());
        BatonMetrics metrics = new BatonMetrics();
        metrics.bindTo(meters);
        Baton baton = fixture.connect(settings -> settings.listener(metrics).tracer(new BatonTracing(observations)));

        for (int i = 0; i < 5; i++) {
            use(baton, "customer-" + i, fixture);
        }

        await().untilAsserted(
                        () -> assertThat(meters.scrape())
                                .contains(
                                        "baton_lock_wait_seconds_count{granted=\"true\"} 10",
                                        "baton_span_lock_wait_seconds_count{baton_lock_kind=\"lock\",error=\"none\",outcome=\"granted\"} 10",
                                        "baton_span_queue_process_seconds_count{error=\"none\",messaging_system=\"baton\",outcome=\"handled\"} 5"));
        assertThat(meters.getMeters())
                .map(Meter::getId)
                .filteredOn(id -> id.getName().startsWith("baton.span."))
                .as("one timer for each of the four spans")
                .hasSize(4)
                .flatMap(Meter.Id::getTags)
                .map(Tag::getValue)
                .noneMatch(value -> value.contains("customer"));
    }

    private static void use(Baton baton, String name, BatonFixture fixture) {
        assertThat(baton.lock(name).<String>callLocked(WAIT, lease -> "done")).isEqualTo("done");
        assertThat(baton.lock(name)
                        .async()
                        .callLocked(WAIT, lease -> completedFuture("done"))
                        .join())
                .isEqualTo("done");
        assertThat(baton.lock(name).inspect().holders()).isEmpty();

        WorkQueue<String> queue = baton.queue(name, PayloadCodec.utf8());
        List<String> handled = new CopyOnWriteArrayList<>();
        queue.offer(Message.of("hello").withId(name).withGroup(name));
        Registration worker = queue.work(WorkerOptions.defaults(), delivery -> handled.add(delivery.payload()));
        fixture.awaitIdle();
        worker.close();
        assertThat(handled).containsExactly("hello");
        assertThat(queue.find(name)).as("it was acknowledged").isEmpty();
    }

    /** Returns a tracer that is also each of its own spans, with one method that throws or returns null. */
    private static BatonTracer broken(String failing, AtomicInteger failures, boolean throwsError) {
        Class<?>[] types = {BatonTracer.class, BatonTracer.LockWait.class, BatonTracer.Send.class, Registration.class};
        return (BatonTracer) Proxy.newProxyInstance(
                BatonTracer.class.getClassLoader(), types, (self, method, given) -> {
                    if (!method.getName().equals(failing)) {
                        return method.getName().equals("headers") ? Map.of("", "a name that no header can have") : self;
                    }
                    failures.incrementAndGet();
                    if (throwsError) {
                        throw new NoClassDefFoundError("the tracer's exporter");
                    }
                    return null;
                });
    }
}
