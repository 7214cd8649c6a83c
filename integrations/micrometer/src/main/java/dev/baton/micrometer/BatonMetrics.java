package dev.baton.micrometer;

import dev.baton.BatonException;
import dev.baton.BatonListener;
import dev.baton.ConnectionState;
import dev.baton.ConnectionState.Reason;
import dev.baton.ConnectionState.Status;
import dev.baton.OutcomeUnknownException;
import dev.baton.limit.Decision;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SettlementOutcome;
import dev.baton.queue.WorkQueue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A listener that keeps meters in the registries that it is bound to. No tag has a lock's name, a subject, a group or a batch. */
public final class BatonMetrics implements BatonListener, MeterBinder {
    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();

    // These are there from the start, since an alert on an increase would miss a counter that appears at 1.
    private final Counter dataLosses = meters.counter("baton.data.losses");
    private final Counter lostLeases = meters.counter("baton.lock.lost");

    // It stays null if this is no client's listener, which must not look like an outage.
    private final AtomicReference<@Nullable ConnectionState> state = new AtomicReference<>();

    /** Creates one that is bound to no registry yet. */
    public BatonMetrics() {
        for (Status status : Status.values()) {
            flag("baton.connection.state", "status", status, current -> current.status() == status);
        }
        for (Reason reason : Reason.values()) {
            flag("baton.connection.problem", "reason", reason, current -> current.has(reason));
        }
    }

    private void flag(String meter, String tag, Enum<?> value, Predicate<ConnectionState> holds) {
        Gauge.builder(
                        meter,
                        state,
                        current ->
                                Optional.ofNullable(current.get()).filter(holds).isPresent() ? 1 : 0)
                .tag(tag, value.name().toLowerCase(Locale.ROOT))
                .register(meters);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        meters.add(registry);
    }

    /**
     * Adds gauges for a queue's messages, groups, schedules and workers. They ask the server once a second at most, and are
     * NaN while it fails. The queue's counters then start at zero, so that an alert sees their first increase.
     */
    public void monitor(WorkQueue<?> queue) {
        new QueueGauges(queue, meters).register();
        for (SettlementOutcome outcome : SettlementOutcome.values()) {
            settlements(queue.name(), outcome);
        }
        timeouts(queue.name());
        batches(queue.name(), true);
        batches(queue.name(), false);
    }

    @Override
    public void onCall(String operation, Duration elapsed, @Nullable BatonException failure) {
        String outcome =
                failure == null ? "success" : failure instanceof OutcomeUnknownException ? "unknown" : "failed";
        meters.timer("baton.calls", "operation", operation, "outcome", outcome).record(elapsed);
    }

    @Override
    public void onScriptReloaded(String operation) {
        meters.counter("baton.script.reloads", "operation", operation).increment();
    }

    @Override
    public void onLockWait(String name, Duration elapsed, boolean granted) {
        meters.timer("baton.lock.wait", "granted", Boolean.toString(granted)).record(elapsed);
    }

    @Override
    public void onLockHold(String name, Duration elapsed) {
        meters.timer("baton.lock.hold").record(elapsed);
    }

    @Override
    public void onLeaseLost(String name) {
        lostLeases.increment();
    }

    @Override
    public void onDataLoss(String description) {
        dataLosses.increment();
    }

    @Override
    public void onStateChange(ConnectionState next) {
        state.set(next);
    }

    @Override
    public void onDecision(String limiter, Decision decision) {
        meters.counter(
                        "baton.limiter.decisions",
                        "limiter",
                        limiter,
                        "allowed",
                        Boolean.toString(decision.allowed()),
                        "backed",
                        Boolean.toString(decision.isBacked()))
                .increment();
    }

    @Override
    public void onDelivery(String queue, Duration lag) {
        meters.timer("baton.queue.deliveries", "queue", queue).record(lag);
    }

    /** A follow-up may be delivered many times, but is acknowledged once. So that is when its batch is counted. */
    @Override
    public void onSettlement(String queue, QueuedMessage<?> message, SettlementOutcome outcome, Duration held) {
        settlements(queue, outcome).record(held);
        if (outcome == SettlementOutcome.SUCCEEDED) {
            message.finishedBatch()
                    .ifPresent(batch ->
                            batches(queue, batch.succeeded() == batch.size()).increment());
        }
    }

    @Override
    public void onHandlerTimeout(String queue, QueuedMessage<?> message) {
        timeouts(queue).increment();
    }

    private Timer settlements(String queue, SettlementOutcome outcome) {
        return meters.timer(
                "baton.queue.settlements",
                "queue",
                queue,
                "outcome",
                outcome.name().toLowerCase(Locale.ROOT));
    }

    private Counter timeouts(String queue) {
        return meters.counter("baton.queue.timeouts", "queue", queue);
    }

    private Counter batches(String queue, boolean isComplete) {
        return meters.counter("baton.queue.batches", "queue", queue, "outcome", isComplete ? "complete" : "incomplete");
    }
}
