package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.queue.Cause;
import dev.baton.console.operator.queue.Causes;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.GroupStats;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkerStatus;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What {@link QueuesCommand} prints. A value that is absent is an empty text, so every row has every column. */
final class QueueRows {
    private static final int LONGEST_EXCERPT = 200;

    private QueueRows() {}

    static Map<String, Object> queueRow(QueueSummary queue) {
        QueueStats stats = queue.stats();
        return row(
                "name", queue.name(),
                "ready", stats.ready(),
                "delayed", stats.delayed(),
                "inFlight", stats.inFlight(),
                "dead", stats.dead(),
                "lagMs", stats.lag().toMillis(),
                "paused", stats.isPaused(),
                "completedPerMin", queue.completedPerMinute(),
                "failedPerMin", queue.failedPerMinute(),
                "workers", queue.liveWorkers(),
                "schedules", queue.schedules().size(),
                "nextTick", orBlank(queue.nextTick()));
    }

    static Map<String, Object> throughputRow(Throughput interval) {
        return row(
                "start", interval.start(),
                "end", interval.end(),
                "completed", interval.completed(),
                "failed", interval.failed());
    }

    /** Returns the columns that tell of a message in its state, without its payload. */
    static Map<String, Object> messageRow(
            QueuedMessage<Payload> message, Function<String, Optional<WorkerStatus>> workers) {
        Map<String, Object> row = row(
                "id", message.id(),
                "state", word(Messages.stateOf(message)),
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
                                "process",
                                        orBlank(message.worker()
                                                .flatMap(workers)
                                                .map(WorkerStatus::process)));
                    case DEAD ->
                        row(
                                "diedAt",
                                orBlank(message.diedAt()),
                                "cause",
                                Cause.of(message).id());
                });
        row.putAll(row("error", orBlank(message.lastError()), "headers", message.headers()));
        return row;
    }

    /** Returns a payload or a result for JSON: whole, as UTF-8, and also in base64 if it is not text. */
    static Map<String, Object> contentFields(String name, Payload content) {
        return row(
                name,
                content.text(),
                name + "Bytes",
                content.size(),
                name + "Base64",
                content.isText() ? "" : content.base64());
    }

    /** Returns a payload for a table of many, which says where it is cut. */
    static String excerpt(Payload payload) {
        String text = payload.textOrSummary();
        return text.codePointCount(0, text.length()) <= LONGEST_EXCERPT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_EXCERPT)) + "... (cut, " + payload.size()
                        + " bytes in all)";
    }

    static String whole(Payload content) {
        return content.isText()
                ? content.text()
                : "binary, " + content.size() + " bytes, in base64: " + content.base64();
    }

    static Map<String, Object> causeRow(Causes.Share share, Causes causes) {
        return row(
                "cause", share.cause().id(),
                "count", share.count(),
                "exact", causes.isExact(),
                "firstDiedAt", share.firstDiedAt(),
                "lastDiedAt", share.lastDiedAt(),
                "example", share.exampleId(),
                "reason", share.cause().reason(),
                "root", orBlank(share.cause().root()));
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
                "silentMs", worker.silence().toMillis(),
                "live", !QueueSummary.isSilent(worker));
    }

    /** Returns the columns of a message's outcome, without its result. */
    static Map<String, Object> resultRow(String id, MessageStatus status) {
        return row(
                "id", id,
                "state", word(status.state()),
                "percent", orBlank(status.progress().map(MessageStatus.Progress::percent)),
                "note", orBlank(status.progress().map(MessageStatus.Progress::note)),
                "endedAt", orBlank(status.endedAt()),
                "error", orBlank(status.error()));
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
