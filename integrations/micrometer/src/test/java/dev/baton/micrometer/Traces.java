package dev.baton.micrometer;

import static org.awaitility.Awaitility.await;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import com.google.common.collect.Iterables;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.brave.bridge.W3CPropagation;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Micrometer Tracing over Brave, set up as Spring Boot does it, with the spans that have ended. */
final class Traces implements AutoCloseable {
    final ObservationRegistry registry = ObservationRegistry.create();
    final BatonTracing batons = new BatonTracing(registry);
    final Tracer tracer;

    private final List<MutableSpan> ended = new CopyOnWriteArrayList<>();
    private final Tracing brave = Tracing.newBuilder()
            .propagationFactory(new W3CPropagation())
            .traceId128Bit(true)
            .supportsJoin(false)
            .addSpanHandler(new SpanHandler() {
                @Override
                public boolean end(TraceContext context, MutableSpan span, Cause cause) {
                    return ended.add(span);
                }
            })
            .build();

    Traces() {
        tracer = new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
        BravePropagator propagator = new BravePropagator(brave);
        registry.observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));
    }

    void observe(String name, Runnable work) {
        Observation.createNotStarted(name, registry).observe(work);
    }

    /** Waits until so many spans of a name have ended. */
    List<MutableSpan> spans(String name, int count) {
        return await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .until(() -> endedSoFar(name), spans -> spans.size() >= count);
    }

    MutableSpan span(String name) {
        return Iterables.getOnlyElement(spans(name, 1));
    }

    List<MutableSpan> endedSoFar(String name) {
        return ended.stream().filter(span -> name.equals(span.name())).toList();
    }

    @Override
    public void close() {
        brave.close();
    }
}
