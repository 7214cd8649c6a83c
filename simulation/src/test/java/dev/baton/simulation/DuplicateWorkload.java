package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Senders that update a few ids, with each policy that promises a run, while workers handle them. No update is lost: a run
 * starts after each send, and no payload runs once a later send has replaced it or run.
 */
final class DuplicateWorkload implements Workload {
    private static final String QUEUE = "edits";
    private static final long VISIBILITY = 2 * SECOND;
    private static final long LONGEST_DELAY = SECOND;
    private static final Duration BACK_OFF = Duration.ofMillis(300);

    /** The server keeps a message's times in whole milliseconds. */
    private static final long ROUNDING = 2 * MILLISECOND;

    private static final List<DuplicatePolicy> POLICIES =
            List.of(DuplicatePolicy.REPLACE, DuplicatePolicy.DEBOUNCE, DuplicatePolicy.RUN_AGAIN);

    private final Simulation run;
    private final Chance chance;

    /** A message's payload is its index here. */
    private final List<Send> sends = new ArrayList<>();

    private final List<Run> runs = new ArrayList<>();

    private record Send(String id, Call<SendResult> call) {
        /** Returns whether its payload surely reached the queue. */
        boolean isTaken() {
            return call.isAnswered() && call.answer.outcome() != SendResult.Outcome.DUPLICATE;
        }

        boolean precedes(Send other) {
            return id.equals(other.id) && call.latest() < other.call.start;
        }
    }

    private record Run(Send send, long deliveredAt) {}

    DuplicateWorkload(Simulation run) {
        this.run = run;
        chance = run.chance;
    }

    @Override
    public void start() {
        run.startPrograms(chance.between(2, 4), SECOND, this::send);
        for (ClientProcess client : run.clients) {
            if (client.equals(run.survivor()) || chance.percent(50)) {
                WorkerOptions options = WorkerOptions.defaults()
                        .withConcurrency(2)
                        .withExecutor(task -> client.after(timeToHandle(), task));
                queue(client).work(options, delivery -> handle(client, delivery));
            }
        }
    }

    @Override
    public void finish() {
        // A message may be claimed for a worker that has stopped, and then so may the one that is held behind it.
        long deadline = run.faults.recoveredAt() + Bounds.SETTLING + 3 * VISIBILITY + Bounds.WAKE_UP;
        run.runUntil(run.programsEnd + run.longestCallTimeout() + Bounds.SLACK);
        while (BatchWorkload.countLive(
                        run.calls.await("stats", queue(run.survivor()).async().stats()))
                > 0) {
            run.check(run.now() < deadline, () -> "The updates are not all handled");
            run.runUntil(run.now() + Bounds.SLACK);
        }
        if (!run.faults.hasRestarted()) {
            sends.forEach(this::requireRunAfter);
            runs.forEach(this::requireNotSuperseded);
        }
    }

    @Override
    public boolean keeps(String key) {
        return key.endsWith("{" + QUEUE + "}:idle");
    }

    /** Closing a worker blocks, so the workers stay. */
    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    private void requireRunAfter(Send send) {
        boolean hasRun = runs.stream()
                .filter(each -> each.send.id.equals(send.id) && each.deliveredAt + ROUNDING >= send.call.start)
                .anyMatch(each -> !send.isTaken() || !each.send.precedes(send));
        run.check(hasRun || !send.call.isAnswered(), () -> "An update was lost: " + send.call);
    }

    private void requireNotSuperseded(Run late) {
        run.check(
                !late.send.call.isRefused(), () -> "A message ran, though its send did not happen: " + late.send.call);
        for (Run other : runs) {
            run.check(
                    !late.send.precedes(other.send) || late.deliveredAt <= other.deliveredAt,
                    () -> "A message ran after a later one with its id: " + late.send.call + ", " + other.send.call);
        }
    }

    private void send(ClientProcess client, Runnable next) {
        String id = "page" + chance.between(1, 2);
        DuplicatePolicy policy = POLICIES.get(chance.between(0, POLICIES.size() - 1));
        Message<String> message = Message.of(Integer.toString(sends.size()))
                .withId(id)
                .withDuplicatePolicy(policy)
                .withDelay(Duration.ofNanos(chance.percent(50) ? 0 : chance.upTo(LONGEST_DELAY)));
        String label = policy + " " + id + " with " + message.payload();
        sends.add(
                new Send(id, run.calls.make(client, label, queue(client).async().offer(message), call -> next.run())));
    }

    private void handle(ClientProcess client, Delivery<String> delivery) throws QueueWorkload.HandlerFailure {
        run.trace.add(() -> client + " receives " + delivery.id() + " with " + delivery.payload());
        run.faults.delicateMoment(client);
        runs.add(new Run(sends.get(Integer.parseInt(delivery.payload())), Scheduler.timeOf(delivery.deliveredAt())));
        if (run.now() < run.programsEnd && chance.percent(20)) {
            throw new QueueWorkload.HandlerFailure();
        }
    }

    private WorkQueue<String> queue(ClientProcess client) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(Duration.ofNanos(VISIBILITY))
                .withBackoff(BACK_OFF, BACK_OFF)
                .withMaxAttempts(1000);
        return client.baton.queue(QUEUE, PayloadCodec.utf8(), options);
    }

    private long timeToHandle() {
        return Math.min(chance.mostlyShort(2 * VISIBILITY), Math.max(0, run.programsEnd - run.now()));
    }
}
