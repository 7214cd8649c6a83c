package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.limit.Limit;
import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.RetryAfterException;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Workers that share a pace, with handlers and codecs that fail in every way, and executors that sometimes stall past the
 * timeout. The pace holds, each exception has its effect, the queue drains, and the workers are listed.
 */
final class WorkerWorkload implements Workload {
    private static final int MESSAGES = 12;
    private static final int PERMITS_A_SECOND = 4;
    private static final long VISIBILITY = 2 * SECOND;
    private static final long RETRY_AFTER = 1500 * MILLISECOND;
    private static final long STALL = 6 * SECOND;
    private static final long HEARTBEAT = 10 * SECOND;

    private enum Fate {
        SUCCEEDS,
        FAILS_FOR_GOOD,
        IS_PUT_OFF,
        THROWS_AN_ERROR,
        BREAKS_THE_CODEC
    }

    private final Simulation run;

    /** When each message's first attempt failed. */
    private final Map<String, Long> failedAt = new HashMap<>();

    private long startedAt;
    private int handled;

    WorkerWorkload(Simulation run) {
        this.run = run;
    }

    @Override
    public void start() {
        startedAt = run.now();
        List<Message<String>> messages = IntStream.range(0, MESSAGES)
                .mapToObj(number ->
                        Message.of(Fate.values()[run.chance.between(0, Fate.values().length - 1)] + " " + number))
                .toList();
        ClientProcess survivor = run.survivor();
        survivor.after(
                0,
                () -> run.calls.make(survivor, "offer", queue(survivor).async().offerAll(messages), call -> {}));
        for (ClientProcess client : run.clients) {
            client.after(run.chance.upTo(SECOND), () -> work(client));
        }
    }

    @Override
    public void finish() {
        WorkQueue.Async<String> queue = queue(run.survivor()).async();
        long deadline = run.now() + STALL + 2 * VISIBILITY + RETRY_AFTER + 3 * MESSAGES * SECOND / PERMITS_A_SECOND;
        while (hasWork(run.calls.await("stats", queue.stats()))) {
            run.check(run.now() < deadline, () -> "The paced queue does not drain");
            run.runUntil(run.now() + SECOND);
        }
        run.calls.await("dead letters", queue.deadLetters(0, MESSAGES)).forEach(letter -> {
            String reason = letter.lastError().orElseThrow();
            run.check(
                    reason.contains("for good") || reason.startsWith("It cannot be decoded"),
                    () -> "A message has died of " + reason);
        });
        run.calls.await("purge", queue.purgeDeadLetters());

        run.runUntil(Math.max(run.now(), run.faults.recoveredAt() + HEARTBEAT + Bounds.SLACK));
        List<WorkerStatus> workers =
                run.calls.await("workers", queue.workers(9)).items();
        run.check(
                workers.stream()
                        .anyMatch(
                                worker -> worker.process().equals(run.survivor().processName())),
                () -> "A live worker is not listed: " + workers);
    }

    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    private static boolean hasWork(QueueStats stats) {
        return stats.ready() + stats.delayed() + stats.inFlight() > 0;
    }

    private void work(ClientProcess client) {
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(run.chance.between(2, 4))
                .withTimeout(Duration.ofSeconds(1))
                .withPace(client.baton.limiter("pace", Limit.tokenBucket(PERMITS_A_SECOND, Duration.ofSeconds(1))))
                .withExecutor(
                        task -> client.after(run.now() < run.programsEnd && run.chance.percent(5) ? STALL : 0, task));
        queue(client).work(options, this::handle);
    }

    private void handle(Delivery<String> delivery) {
        String payload = delivery.payload();
        run.trace.add(() -> payload + " is handled at attempt " + delivery.attempt());
        long allowed = PERMITS_A_SECOND + PERMITS_A_SECOND * (run.now() - startedAt) / SECOND;
        run.trace.require(
                ++handled <= allowed || run.faults.hasRestarted(), () -> "The workers have outrun their pace");

        Fate fate = Fate.valueOf(payload.substring(0, payload.indexOf(' ')));
        Long earlier = failedAt.putIfAbsent(payload, run.now());
        if (earlier != null && !run.faults.disturbed(earlier - VISIBILITY, run.now()) && !run.faults.hasRestarted()) {
            run.trace.require(fate != Fate.FAILS_FOR_GOOD, () -> "A final failure was retried: " + payload);
            run.trace.require(
                    fate != Fate.IS_PUT_OFF || run.now() >= earlier + RETRY_AFTER,
                    () -> "Retried too soon: " + payload);
        }
        Exception cause = new QueueWorkload.HandlerFailure();
        if (fate == Fate.FAILS_FOR_GOOD) {
            throw new IllegalStateException(new PermanentFailureException("failed for good", cause));
        } else if (fate == Fate.IS_PUT_OFF && earlier == null) {
            throw new RetryAfterException(Duration.ofNanos(RETRY_AFTER), "busy", cause);
        } else if (fate == Fate.THROWS_AN_ERROR && earlier == null) {
            throw new LinkageError("a handler's", cause);
        }
    }

    private WorkQueue<String> queue(ClientProcess client) {
        PayloadCodec<String> codec = PayloadCodec.of(text -> text.getBytes(UTF_8), bytes -> {
            String text = new String(bytes, UTF_8);
            if (text.startsWith(Fate.BREAKS_THE_CODEC.name())) {
                throw new LinkageError("a codec's", new QueueWorkload.HandlerFailure());
            }
            return text;
        });
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(Duration.ofNanos(VISIBILITY))
                .withBackoff(Duration.ofMillis(100), Duration.ofMillis(100))
                .withMaxAttempts(1000);
        return client.baton.queue("paced", codec, options);
    }
}
