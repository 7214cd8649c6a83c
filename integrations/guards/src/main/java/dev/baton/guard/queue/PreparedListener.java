package dev.baton.guard.queue;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listener that has been checked, and can be started. */
final class PreparedListener {
    private static final Logger LOG = LoggerFactory.getLogger(PreparedListener.class);

    final ListenerSettings settings;

    private final ListenerMethod method;
    private final ListenerResult result;
    private final WorkQueue<Object> queue;
    private final WorkQueue<byte[]> undecoded;
    private final AtomicBoolean hasLimitsToStore;

    PreparedListener(Baton baton, ListenerSettings settings) {
        this.settings = settings;
        method = settings.method();
        result = method.result();
        PayloadCodec<Object> codec = method.payloadCodec();
        settings.schedules().forEach(schedule -> schedule.requireReadableBy(codec));
        queue = baton.queue(settings.queue(), codec, settings.queueOptions());
        undecoded = baton.queue(settings.queue(), PayloadCodec.bytes(), settings.queueOptions());
        hasLimitsToStore = new AtomicBoolean(settings.storesLimits());
    }

    /** Declares the schedules and starts the worker. Each is handed over as it starts, in case a later one fails. */
    void start(Consumer<Registration> started) {
        storeLimits();
        for (ListenerSchedule schedule : settings.schedules()) {
            started.accept(undecoded.repeat(schedule.name(), schedule.ticks(), schedule.message()));
        }
        started.accept(queue.work(settings.workerOptions(), this::handle));
    }

    private void handle(Delivery<Object> delivery) throws Exception {
        storeLimits();
        Optional<Object> value = method.call(delivery);
        // A worker lets a handler's own settlement count after the timeout. But here the method has only returned.
        if (value.isPresent() && delivery.isResultKept() && !delivery.hasTimedOut()) {
            result.leave(delivery, value.get());
        }
    }

    /** An application may start while the server is down. A delivery then shows that it is back. */
    private void storeLimits() {
        if (hasLimitsToStore.getAndSet(false)) {
            try {
                queue.storeLimits();
            } catch (BatonException e) {
                hasLimitsToStore.set(true);
                LOG.warn("The limits of {} are not stored yet. Its next message tries again", settings.method(), e);
            }
        }
    }
}
