package dev.baton.cli;

import static dev.baton.cli.Output.row;
import static dev.baton.internal.Checks.MOST_ITEMS;

import dev.baton.queue.BatchStatus;
import dev.baton.queue.GroupStats;
import dev.baton.queue.ListedState;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What {@link QueuesCommand} prints. A value that is absent is an empty text, so every row has every column. */
final class QueueRows {
    private QueueRows() {}

    /** A queue as a whole. */
    record Overview(String name, QueueStats stats, boolean hasGroups, int workers, List<ScheduleStatus> schedules) {
        static Overview of(WorkQueue<?> queue) {
            return new Overview(
                    queue.name(),
                    queue.stats(),
                    !queue.groups(1).items().isEmpty(),
                    allWorkers(queue).size(),
                    Pages.all(queue.schedules(MOST_ITEMS), cursor -> queue.schedules(cursor, MOST_ITEMS))
                            .toList());
        }

        /** Returns whether it looks the same as a name that nobody has ever used. */
        boolean isUnused() {
            return stats.ready() + stats.delayed() + stats.inFlight() + stats.dead() == 0
                    && !stats.isPaused()
                    && !hasGroups
                    && workers == 0
                    && schedules.isEmpty();
        }

        Map<String, Object> asRow() {
            Optional<Instant> nextTick = schedules.stream()
                    .filter(ScheduleStatus::isRunning)
                    .flatMap(schedule -> schedule.nextTick().stream())
                    .min(Instant::compareTo);
            return row(
                    "name", name,
                    "ready", stats.ready(),
                    "delayed", stats.delayed(),
                    "inFlight", stats.inFlight(),
                    "dead", stats.dead(),
                    "lagMs", stats.lag().toMillis(),
                    "paused", stats.isPaused(),
                    "workers", workers,
                    "schedules", schedules.size(),
                    "nextTick", orBlank(nextTick));
        }
    }

    static List<WorkerStatus> allWorkers(WorkQueue<?> queue) {
        return Pages.all(queue.workers(MOST_ITEMS), cursor -> queue.workers(cursor, MOST_ITEMS))
                .toList();
    }

    /**
     * Returns the columns that tell of a message in its state.
     *
     * @param processes the live workers' processes, by their ids
     */
    static Map<String, Object> messageRow(QueuedMessage<String> message, Map<String, String> processes) {
        Map<String, Object> row = row(
                "id", message.id(),
                "state", word(stateOf(message)),
                "group", orBlank(message.group()),
                "batch", orBlank(message.batch()),
                "attempts", message.attempt(),
                "sentAt", message.sentAt());
        row.putAll(
                switch (message.state()) {
                    case READY, DELAYED -> row("dueAt", message.dueAt(), "priority", message.priority());
                    case IN_FLIGHT ->
                        row(
                                "startedAt", orBlank(message.startedAt()),
                                "worker", orBlank(message.worker()),
                                "process", orBlank(message.worker().map(processes::get)));
                    case DEAD -> row();
                });
        row.putAll(
                row("error", orBlank(message.lastError()), "headers", message.headers(), "payload", message.payload()));
        return row;
    }

    private static Enum<?> stateOf(QueuedMessage<?> message) {
        boolean isRetrying = message.state() == QueuedMessage.State.DELAYED && message.attempt() > 0;
        return isRetrying ? ListedState.RETRYING : message.state();
    }

    static Map<String, Object> groupRow(GroupStats group) {
        return row(
                "group", group.name(),
                "ready", group.ready(),
                "delayed", group.delayed(),
                "inFlight", group.inFlight(),
                "lagMs", group.lag().toMillis(),
                "paused", group.isPaused(),
                "deferredUntil", orBlank(group.deferredUntil()));
    }

    static Map<String, Object> scheduleRow(ScheduleStatus schedule) {
        return row(
                "name", schedule.name(),
                "ticks", orBlank(schedule.description()),
                "running", schedule.isRunning(),
                "nextTick", orBlank(schedule.nextTick()),
                "lastTick", orBlank(schedule.lastTick()),
                "lastHeard", schedule.lastHeard(),
                "skipsMissedTicks", schedule.skipsMissedTicks());
    }

    static Map<String, Object> workerRow(WorkerStatus worker) {
        return row(
                "id", worker.id(),
                "host", worker.host(),
                "process", worker.process(),
                "concurrency", worker.concurrency(),
                "startedAt", worker.startedAt(),
                "lastHeard", worker.lastHeard(),
                "silentMs", worker.silence().toMillis());
    }

    static Map<String, Object> resultRow(String id, MessageStatus status) {
        return row(
                "id", id,
                "state", word(status.state()),
                "percent", orBlank(status.progress().map(MessageStatus.Progress::percent)),
                "note", orBlank(status.progress().map(MessageStatus.Progress::note)),
                "endedAt", orBlank(status.endedAt()),
                "error", orBlank(status.error()),
                "result", orBlank(status.result()));
    }

    static Map<String, Object> batchRow(BatchStatus batch) {
        return row(
                "name", batch.name(),
                "state", word(batch.state()),
                "size", batch.size(),
                "pending", batch.pending(),
                "succeeded", batch.succeeded(),
                "died", batch.died(),
                "expired", batch.expired(),
                "cancelled", batch.cancelled(),
                "followUpId", batch.followUpId());
    }

    /** Returns a constant as it is typed on the command line, such as {@code in-flight}. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Object orBlank(Optional<?> value) {
        return value.isPresent() ? value.get() : "";
    }
}
