package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Senders, consumers that poll, and workers. In the end every message has been handled, and the queue is empty. */
final class QueueWorkload implements Workload {
    private static final long LONGEST_DELAY = 2 * SECOND;
    private static final Duration BACK_OFF = Duration.ofMillis(300);

    /** What a handler throws to have its message retried. */
    static final class HandlerFailure extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private final Simulation run;
    private final Chance chance;
    private final long visibility;
    private final MessageChecks checks;
    private int messages;

    QueueWorkload(Simulation run) {
        this.run = run;
        chance = run.chance;
        visibility = chance.between(1, 3) * SECOND;
        checks = new MessageChecks(run, visibility);
    }

    @Override
    public void start() {
        run.startPrograms(chance.between(1, 3), 2 * SECOND, this::send);
        run.startPrograms(chance.between(0, 3), SECOND, this::poll);
        for (ClientProcess client : run.clients) {
            // The survivor's worker takes what the others leave. It may start late, so that polls get their share.
            if (client.equals(run.survivor()) || chance.percent(30)) {
                client.after(chance.percent(50) ? 0 : run.faults.end - run.now(), () -> work(client));
            }
        }
    }

    @Override
    public void finish() {
        // A message may be claimed for a consumer just before that stops, and come back when it is no longer hidden.
        long deadline = run.faults.recoveredAt() + LONGEST_DELAY + 2 * visibility + Bounds.WAKE_UP;
        run.runUntil(
                () -> checks.unfinished().isEmpty(),
                deadline,
                () -> "Due messages were not delivered: " + checks.unfinished());
        while (!isEmpty(run.calls.await("stats", queue(run.survivor()).async().stats()))) {
            run.check(run.now() < deadline + Bounds.SLACK, () -> "The queue is not left empty");
            run.runUntil(run.now() + Bounds.SLACK);
        }
        checks.requireNoneRefused();
        checks.requireCompleted(
                run.calls.await("throughput", queue(run.survivor()).async().throughput(Duration.ofHours(1))));
        run.runUntil(run.programsEnd + LONGEST_DELAY + Bounds.SLACK);
    }

    /** Closing a worker blocks, so the workers stay. */
    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    static boolean isEmpty(QueueStats stats) {
        return stats.ready() + stats.delayed() + stats.inFlight() + stats.dead() == 0;
    }

    private WorkQueue<String> queue(ClientProcess client) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(Duration.ofNanos(visibility))
                .withBackoff(BACK_OFF, BACK_OFF)
                .withMaxAttempts(1000);
        return client.baton.queue("jobs", PayloadCodec.utf8(), options);
    }

    private void send(ClientProcess client, Runnable next) {
        String payload = "job" + ++messages;
        long delay = chance.percent(60) ? 0 : chance.upTo(LONGEST_DELAY);
        Message<String> message =
                Message.of(payload).withDelay(Duration.ofNanos(delay)).withPriority(chance.between(3, 5));
        checks.sent(
                payload,
                delay,
                run.calls.make(client, "offer " + payload, queue(client).async().offer(message), call -> next.run()));
    }

    private void poll(ClientProcess client, Runnable next) {
        long wait = chance.percent(30) ? 0 : chance.upTo(LONGEST_DELAY);
        CompletableFuture<List<Delivery<String>>> polled =
                queue(client).async().pollBatch(chance.between(1, 3), Duration.ofNanos(wait));
        run.calls.makeWaiting(client, "poll", wait, polled, call -> {
            if (call.isAnswered() && !call.answer.isEmpty()) {
                run.faults.delicateMoment(client);
                for (Delivery<String> delivery : call.answer) {
                    MessageChecks.Received received = checks.received(client, delivery);
                    client.after(timeToHandle(), () -> settle(client, received));
                }
            }
            next.run();
        });
        if (chance.percent(15)) {
            client.after(chance.mostlyShort(SECOND), () -> polled.cancel(false));
        }
    }

    private void settle(ClientProcess client, MessageChecks.Received received) {
        Delivery.Async delivery = received.delivery.async();
        if (run.now() < run.programsEnd && chance.percent(25)) {
            received.retried = true;
            run.calls.make(client, "retry " + received, delivery.retry("failed"), call -> {});
        } else {
            received.finished = true;
            run.calls.make(client, "ack " + received, delivery.ack(), call -> {
                received.removed = Boolean.TRUE.equals(call.answer);
                received.finished = !Boolean.FALSE.equals(call.answer) || run.faults.disturbed(call.start, call.end);
            });
        }
    }

    /** A handler cannot block here, so its executor takes the time instead. */
    private void work(ClientProcess client) {
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(chance.between(2, 4))
                .withExecutor(task -> client.after(timeToHandle(), task));
        queue(client).work(options, delivery -> {
            MessageChecks.Received received = checks.received(client, delivery);
            run.faults.delicateMoment(client);
            received.retried = run.now() < run.programsEnd && chance.percent(20);
            received.finished = !received.retried;
            if (received.retried) {
                throw new HandlerFailure();
            }
        });
    }

    private long timeToHandle() {
        return Math.min(chance.mostlyShort(2 * visibility), Math.max(0, run.programsEnd - run.now()));
    }
}
