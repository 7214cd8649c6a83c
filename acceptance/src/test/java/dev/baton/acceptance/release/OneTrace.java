package dev.baton.acceptance.release;

import dev.baton.Baton;
import dev.baton.BatonTracer;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import java.util.Map;

/** A tracer that gives every send the same trace. */
final class OneTrace implements BatonTracer, BatonTracer.Send {
    static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

    static Baton connect(String uri) {
        return Baton.builder().uri(uri).backend("jedis").tracer(new OneTrace()).connect();
    }

    @Override
    public Send startSend(String queue, int messages) {
        return this;
    }

    @Override
    public Map<String, String> headers() {
        return Map.of("traceparent", TRACE);
    }

    @Override
    public void end(Outcome outcome, Throwable failure) {}

    @Override
    public Registration makeCurrent() {
        throw new UnsupportedOperationException();
    }

    @Override
    public LockWait startLockWait(LockKind kind, String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Span startHandling(String queue, Delivery<?> delivery) {
        throw new UnsupportedOperationException();
    }
}
