package dev.baton.core.common;

import static java.util.Objects.requireNonNull;

import dev.baton.BatonTracer;
import dev.baton.BatonTracer.LockKind;
import dev.baton.BatonTracer.Outcome;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the application's tracer, if it has one, and keeps whatever that throws from the calls that it traces. */
public final class Tracing {
    private static final Logger LOG = LoggerFactory.getLogger(Tracing.class);
    private static final Registration NOTHING_TO_CLOSE = () -> {};

    /** The span of whatever is not traced. It does nothing. */
    public final Span none = new Span(null);

    private final @Nullable BatonTracer tracer;
    private final AtomicBoolean hasWarned = new AtomicBoolean();

    Tracing(@Nullable BatonTracer tracer) {
        this.tracer = tracer;
    }

    public boolean isOn() {
        return tracer != null;
    }

    public Span startLockWait(LockKind kind, String name) {
        return start(() -> requireNonNull(tracer).startLockWait(kind, name));
    }

    public Span startSend(String queue, int messages) {
        return start(() -> requireNonNull(tracer).startSend(queue, messages));
    }

    public Span startHandling(String queue, Delivery<?> delivery) {
        return start(() -> requireNonNull(tracer).startHandling(queue, delivery));
    }

    private Span start(Supplier<BatonTracer.Span> starting) {
        return tracer == null ? none : safely(() -> new Span(starting.get()), none);
    }

    private <T> T safely(Supplier<T> tracersCode, T otherwise) {
        try {
            return requireNonNull(tracersCode.get(), "The tracer returned null");
        } catch (Throwable e) {
            if (hasWarned.getAndSet(true)) {
                LOG.debug("The tracer failed", e);
            } else {
                LOG.warn("The tracer failed, so spans may be missing. Its later failures are logged at debug level", e);
            }
            return otherwise;
        }
    }

    private void safely(Runnable tracersCode) {
        safely(
                () -> {
                    tracersCode.run();
                    return true;
                },
                false);
    }

    /** A span whose methods never throw, and which ends only once. */
    public final class Span {
        private final BatonTracer.@Nullable Span traced;
        private final AtomicBoolean hasEnded = new AtomicBoolean();

        private Span(BatonTracer.@Nullable Span traced) {
            this.traced = traced;
        }

        /** Makes it the thread's current span, until that thread closes the registration. */
        public Registration makeCurrent() {
            BatonTracer.Span span = traced;
            if (span == null) {
                return NOTHING_TO_CLOSE;
            }
            Registration scope = safely(span::makeCurrent, NOTHING_TO_CLOSE);
            AtomicBoolean isClosed = new AtomicBoolean();
            return () -> {
                if (!isClosed.getAndSet(true)) {
                    safely(scope::close);
                }
            };
        }

        /** Returns whether this call has ended it. */
        public boolean end(Outcome outcome, @Nullable Throwable failure) {
            BatonTracer.Span span = traced;
            if (span == null || hasEnded.getAndSet(true)) {
                return false;
            }
            safely(() -> span.end(outcome, failure));
            return true;
        }

        /** Ends the span of a call that has failed, or that its caller has cancelled. */
        public void fail(Throwable failure) {
            if (failure instanceof CancellationException) {
                end(Outcome.CANCELLED, null);
            } else {
                end(Outcome.FAILED, failure);
            }
        }

        /** Ends the span of a wait as granted, and starts that of its hold, unless the wait has ended in another way. */
        public Span endWaitAndStartHold() {
            return end(Outcome.GRANTED, null) && traced instanceof BatonTracer.LockWait wait
                    ? start(wait::startHold)
                    : none;
        }

        /** Returns the headers that carry the span of a send. */
        public Map<String, String> headers() {
            return traced instanceof BatonTracer.Send send
                    ? safely(() -> Map.copyOf(send.headers()), Map.of())
                    : Map.of();
        }
    }
}
