package dev.baton.micrometer;

import static java.util.Objects.requireNonNull;

import dev.baton.BatonTracer;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A tracer that makes Micrometer observations: of each wait for a lock and each hold, and of each send and each run of a
 * handler. Give it to {@code Baton.builder().tracer}.
 *
 * <p>A registry may also make timers of them, so their names differ from those of {@link BatonMetrics}, and their only
 * low-cardinality keys have a few fixed values. The names of locks and queues are high-cardinality keys.
 */
public final class BatonTracing implements BatonTracer {
    private static final String OUTCOME = "outcome";

    /** The outcome until there is one. Meters of one name must all have the same keys. */
    private static final String UNKNOWN = "unknown";

    private final Supplier<ObservationRegistry> registry;

    /** Creates one that observes through this registry. */
    public BatonTracing(ObservationRegistry registry) {
        requireNonNull(registry, "registry");
        this.registry = () -> registry;
    }

    /** Creates one that asks for its registry at each use. That suits a container which makes the registry after the client. */
    public BatonTracing(Supplier<ObservationRegistry> registry) {
        this.registry = requireNonNull(registry, "registry");
    }

    @Override
    public LockWait startLockWait(LockKind kind, String name) {
        return new ObservedWait(registry.get(), kind, name);
    }

    @Override
    public Send startSend(String queue, int messages) {
        Map<String, String> headers = new LinkedHashMap<>();
        SenderContext<Map<String, String>> context =
                new SenderContext<>((carrier, name, value) -> headers.put(name, value), Kind.PRODUCER);
        context.setCarrier(headers);
        Observation send = ofQueue("send", queue, context)
                .highCardinalityKeyValue("messaging.batch.message_count", Integer.toString(messages))
                .lowCardinalityKeyValue(OUTCOME, UNKNOWN);
        return new ObservedSend(send.start(), headers);
    }

    @Override
    public Span startHandling(String queue, Delivery<?> delivery) {
        return new Observed(handling(queue, delivery).start());
    }

    /**
     * Returns an observation, not yet started, that goes on with the trace of a delivery's sender. It is for a consumer that
     * polls, since a worker's handler has one already.
     */
    public Observation handling(String queue, Delivery<?> delivery) {
        ReceiverContext<Map<String, String>> context = new ReceiverContext<>(BatonTracing::header, Kind.CONSUMER);
        context.setCarrier(delivery.headers());
        Observation handling = ofQueue("process", queue, context)
                .highCardinalityKeyValue("messaging.message.id", delivery.id())
                .highCardinalityKeyValue("baton.message.attempt", Integer.toString(delivery.attempt()))
                .lowCardinalityKeyValue(OUTCOME, UNKNOWN);
        delivery.group().ifPresent(group -> handling.highCardinalityKeyValue("baton.message.group", group));
        return handling;
    }

    /** The span's name and the {@code messaging} keys are those of OpenTelemetry's conventions. */
    private Observation ofQueue(String operation, String queue, Observation.Context context) {
        return Observation.createNotStarted("baton.span.queue." + operation, () -> context, registry.get())
                .contextualName(operation + " " + queue)
                .lowCardinalityKeyValue("messaging.system", "baton")
                .highCardinalityKeyValue("messaging.destination.name", queue);
    }

    /** A sender may have copied a trace's headers from HTTP, where the case of a name means nothing. */
    private static @Nullable String header(Map<String, String> headers, String name) {
        return headers.entrySet().stream()
                .filter(header -> header.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    private static Observation ofLock(ObservationRegistry registry, String phase, LockKind kind, String name) {
        return Observation.createNotStarted("baton.span.lock." + phase, registry)
                .contextualName("lock " + phase)
                .lowCardinalityKeyValue("baton.lock.kind", inLowerCase(kind))
                .lowCardinalityKeyValue(OUTCOME, UNKNOWN)
                .highCardinalityKeyValue("baton.lock.name", name);
    }

    private static String inLowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static class Observed implements Span {
        final Observation observation;

        Observed(Observation started) {
            observation = started;
        }

        /** One that the application has turned off must not come between the work and its caller's observation. */
        @Override
        public Registration makeCurrent() {
            return observation.isNoop() ? () -> {} : observation.openScope()::close;
        }

        @Override
        public void end(Outcome outcome, @Nullable Throwable failure) {
            try {
                observation.lowCardinalityKeyValue(OUTCOME, inLowerCase(outcome));
                if (failure != null) {
                    observation.error(failure);
                }
            } finally {
                observation.stop();
            }
        }
    }

    private static final class ObservedWait extends Observed implements LockWait {
        private final ObservationRegistry registry;
        private final @Nullable Observation caller;
        private final LockKind kind;
        private final String name;

        ObservedWait(ObservationRegistry registry, LockKind kind, String name) {
            super(ofLock(registry, "wait", kind, name).start());
            this.registry = registry;
            this.kind = kind;
            this.name = name;
            caller = registry.getCurrentObservation();
        }

        /**
         * A tracing handler prefers the thread's current span to the parent that it is given, and this thread may be in
         * anyone's. So the hold starts in its parent's scope. If the caller is not observed, the wait is that parent, which
         * keeps the two in one trace.
         */
        @Override
        public Span startHold() {
            Observation parent = caller == null || caller.isNoop() ? observation : caller;
            Observation.Scope scope = parent.openScope();
            try (scope) {
                return new Observed(ofLock(registry, "hold", kind, name).start());
            }
        }
    }

    private static final class ObservedSend extends Observed implements Send {
        private final Map<String, String> headers;

        ObservedSend(Observation started, Map<String, String> headers) {
            super(started);
            this.headers = headers;
        }

        @Override
        public Map<String, String> headers() {
            return headers;
        }
    }
}
