package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.lua.Script;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PermanentFailureException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.List;

/**
 * A rolling deploy. The survivor changes a schedule that the others declare, and they go on declaring it. No old tick is
 * sent after a new one, new ones go on though some die, and a removal stops them all.
 */
final class ScheduleChangeWorkload implements Workload {
    private static final String NAME = "report";
    private static final long PERIOD = SECOND;
    private static final long VISIBILITY = 2 * SECOND;

    /** How long a superseded instance may take to hear of a removal. */
    private static final long STANDBY = 5 * SECOND;

    /** How long the server takes a crashed instance for a live declarer. */
    private static final long DECLARER_LIFETIME = 90 * SECOND;

    private final Simulation run;
    private boolean changed;
    private boolean ending;

    // When messages were sent.
    private long lastOld = Long.MIN_VALUE;
    private long firstNew = Long.MAX_VALUE;
    private long lastNew = Long.MIN_VALUE;

    ScheduleChangeWorkload(Simulation run) {
        this.run = run;
    }

    @Override
    public void start() {
        Schedule old = Schedule.fixedRate(Duration.ofMillis(700));
        for (ClientProcess client : run.clients) {
            if (!client.equals(run.survivor())) {
                for (long delay : List.of(run.chance.upTo(SECOND), run.chance.upTo(run.programsEnd - run.now()))) {
                    client.after(delay, () -> queue(client).repeat(NAME, old, Message.of("old")));
                }
            }
        }
        run.survivor().after(0, () -> queue(run.survivor()).work(WorkerOptions.defaults(), this::received));
    }

    @Override
    public void finish() {
        run.runUntil(Math.max(run.now(), run.programsEnd) + Bounds.SLACK);
        change();
        // A restart may have made the server forget which came first.
        boolean knowsOrder = !run.faults.hasRestarted();
        // The old one may then have become current, as in a rollback, and it stays so for a while after its instance's
        // crash.
        boolean hasCrash = run.clients.stream().anyMatch(ClientProcess::isDead);
        long takeOver = knowsOrder ? 0 : STANDBY + (hasCrash ? DECLARER_LIFETIME : 0);
        long from = run.now();
        run.runUntil(
                () -> (knowsOrder ? lastNew : Math.max(lastOld, lastNew)) > from + PERIOD,
                from + VISIBILITY + 2 * PERIOD + 2 * Bounds.WAKE_UP + takeOver,
                () -> "The changed schedule does not tick");
        List<ScheduleStatus> listed = schedules();
        run.check(
                listed.size() == 1
                        && listed.get(0).isRunning()
                        && listed.get(0).lastTick().isPresent(),
                () -> "The schedule is not listed as running: " + listed);

        ending = true;
        WorkQueue.Async<String> queue = queue(run.survivor()).async();
        run.check(run.calls.await("remove", queue.removeSchedule(NAME)), () -> "There was no schedule to remove");
        long removedAt = run.now();
        run.runUntil(removedAt + STANDBY + Bounds.WAKE_UP);
        run.check(Math.max(lastOld, lastNew) <= removedAt && schedules().isEmpty(), () -> "A removed schedule goes on");
        run.check(lastOld <= firstNew || !knowsOrder, () -> "A superseded schedule has sent a message");
        run.calls.await("purge", queue.purgeDeadLetters());
    }

    @Override
    public boolean goesOnSending(String operation) {
        return operation.equals(Script.QUEUE_CLAIM.operation());
    }

    private void change() {
        if (!changed) {
            changed = true;
            Schedule schedule = Schedule.fixedRate(Duration.ofNanos(PERIOD));
            queue(run.survivor())
                    .repeat(
                            NAME,
                            run.chance.percent(50) ? schedule : schedule.skippingMissedTicks(),
                            Message.of("new").withId("run"));
        }
    }

    private void received(Delivery<String> delivery) {
        long sentAt = Scheduler.timeOf(delivery.sentAt());
        run.trace.add(() -> "the " + delivery.payload() + " schedule has sent at " + Trace.seconds(sentAt));
        if (delivery.payload().equals("old")) {
            lastOld = Math.max(lastOld, sentAt);
            change();
            return;
        }
        firstNew = Math.min(firstNew, sentAt);
        lastNew = Math.max(lastNew, sentAt);
        if (!ending && run.chance.percent(30)) {
            throw new PermanentFailureException("no good", new QueueWorkload.HandlerFailure());
        }
    }

    private List<ScheduleStatus> schedules() {
        return run.calls
                .await("schedules", queue(run.survivor()).async().schedules(9))
                .items();
    }

    private WorkQueue<String> queue(ClientProcess client) {
        return client.baton.queue(
                "deployed",
                PayloadCodec.utf8(),
                QueueOptions.defaults()
                        .withVisibilityTimeout(Duration.ofNanos(VISIBILITY))
                        .withMaxAttempts(1000));
    }
}
