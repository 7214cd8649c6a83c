package dev.baton.spring.internal;

import dev.baton.Registration;
import dev.baton.guard.GuardedCall;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Optional;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Passes spans between a thread, where Baton looks for them and puts them, and a subscriber's context, where Spring does. */
public final class ReactiveSpans {
    private static final Logger LOG = LoggerFactory.getLogger(ReactiveSpans.class);

    /** The key of {@code ObservationThreadLocalAccessor}, which is a class that loads only with an optional library. */
    private static final String IN_CONTEXT = "micrometer.observation";

    /** All registries share each thread's current observation. */
    private static final ObservationRegistry ANY_REGISTRY = ObservationRegistry.create();

    private ReactiveSpans() {}

    /** Has a call's lock be traced under the observation of its subscriber, or else of the thread that subscribes. */
    public static Mono<GuardedCall> underSubscriber(Mono<GuardedCall> calls) {
        return Mono.deferContextual(context -> context.<Observation>getOrEmpty(IN_CONTEXT)
                .or(ReactiveSpans::ofThisThread)
                .map(caller -> calls.map(call -> call.underSpan(() -> makeCurrent(caller))))
                .orElse(calls));
    }

    /** Has work run inside the span of a hold or a handler, if that is this thread's current one. */
    public static Publisher<?> insideBatonsSpan(Publisher<?> work) {
        Optional<Context> span = ofThisThread()
                .filter(current ->
                        String.valueOf(current.getContextView().getName()).startsWith("baton.span."))
                .map(current -> Context.of(IN_CONTEXT, current));
        if (span.isEmpty()) {
            return work;
        }
        return work instanceof Mono<?> mono
                ? mono.contextWrite(span.get())
                : Flux.from(work).contextWrite(span.get());
    }

    private static Optional<Observation> ofThisThread() {
        return Optional.ofNullable(ANY_REGISTRY.getCurrentObservation());
    }

    /** It is closed just after the lock has been asked for, when an exception would leave that lock held. */
    private static Registration makeCurrent(Observation observation) {
        try {
            Observation.Scope scope = observation.openScope();
            return () -> {
                try {
                    scope.close();
                } catch (RuntimeException e) {
                    LOG.debug("The scope of a caller's observation could not be closed", e);
                }
            };
        } catch (RuntimeException e) {
            LOG.debug("The scope of a caller's observation could not be opened", e);
            return () -> {};
        }
    }
}
