package dev.baton.console.operator.queue;

import static dev.baton.console.html.Formats.count;
import static dev.baton.console.html.Formats.duration;

import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.core.store.ObjectKind;
import dev.baton.queue.GroupStats;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.ScheduleStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Says what needs attention in a queue.
 *
 * @param unattendedLag how long a message may be due while nothing consumes the queue
 * @param highLag how long it may be due otherwise
 * @param longRun how long a message may be in flight
 */
public record QueueConcerns(Duration unattendedLag, Duration highLag, Duration longRun) {
    public static final QueueConcerns USUAL =
            new QueueConcerns(Duration.ofSeconds(30), Duration.ofMinutes(5), Duration.ofMinutes(10));

    public static final String NO_WORKER = "no worker";
    public static final String HIGH_LAG = "high lag";
    public static final String DEAD_LETTERS = "dead letters";
    public static final String LONG_RUNNING = "long-running message";
    public static final String STOPPED_SCHEDULE = "stopped schedule";
    public static final String PAUSED = "paused";
    public static final String PAUSED_GROUP = "paused group";
    public static final String UNREADABLE = "unreadable";

    /** Returns the concerns, the most urgent first. */
    public List<Concern> of(QueueSummary queue, Messages.Running running) {
        List<Concern> concerns = new ArrayList<>();
        lag(queue).ifPresent(concerns::add);
        running.longest().stream()
                .findFirst()
                .flatMap(longest -> longRunning(queue, longest))
                .ifPresent(concerns::add);
        QueueStats stats = queue.stats();
        if (stats.dead() > 0) {
            concerns.add(concern(
                    Severity.WARNING, queue, DEAD_LETTERS, count(stats.dead(), "message") + " failed for good."));
        }
        List<String> stopped = queue.schedules().stream()
                .filter(schedule -> !schedule.isRunning() && schedule.nextTick().isPresent())
                .map(ScheduleStatus::name)
                .toList();
        if (!stopped.isEmpty()) {
            concerns.add(concern(
                    Severity.WARNING,
                    queue,
                    STOPPED_SCHEDULE,
                    "No instance runs the schedule " + firstOf(stopped) + ", so no tick is sent."));
        }
        if (stats.isPaused()) {
            concerns.add(concern(
                    Severity.NOTICE,
                    queue,
                    PAUSED,
                    "It is paused, with " + count(stats.ready(), "message") + " ready."));
        }
        List<String> paused = queue.firstGroups().stream()
                .filter(GroupStats::isPaused)
                .map(GroupStats::name)
                .toList();
        if (!paused.isEmpty()) {
            concerns.add(concern(
                    Severity.NOTICE,
                    queue,
                    PAUSED_GROUP,
                    "Nothing is delivered for the paused group " + firstOf(paused) + "."));
        }
        return concerns;
    }

    private Optional<Concern> lag(QueueSummary queue) {
        QueueStats stats = queue.stats();
        if (stats.isPaused() || stats.lag().isZero()) {
            return Optional.empty();
        }
        // A consumer that polls is not listed as a worker, and shows only by what it does.
        boolean isConsumed = queue.liveWorkers() + stats.inFlight() > 0 || queue.hasHandledAny();
        String waiting = count(stats.ready(), "message") + " ready, the oldest for " + duration(stats.lag()) + ".";
        if (!isConsumed && stats.lag().compareTo(unattendedLag) >= 0) {
            return Optional.of(concern(
                    Severity.CRITICAL,
                    queue,
                    NO_WORKER,
                    "No worker is alive, and nothing was handled in the last minute. " + waiting));
        } else if (stats.lag().compareTo(highLag) >= 0) {
            return Optional.of(concern(Severity.WARNING, queue, HIGH_LAG, "Its consumers are behind. " + waiting));
        }
        return Optional.empty();
    }

    private Optional<Concern> longRunning(QueueSummary queue, QueuedMessage<?> message) {
        String where = message.worker()
                .flatMap(queue::worker)
                .map(worker -> " on " + worker.process())
                .orElse("");
        return message.startedAt()
                .map(start -> Duration.between(start, queue.stats().readAt()))
                .filter(length -> length.compareTo(longRun) >= 0)
                .map(length -> concern(
                        Severity.WARNING,
                        queue,
                        LONG_RUNNING,
                        "\"" + message.id() + "\" has been in flight for " + duration(length) + where + "."));
    }

    private static String firstOf(List<String> names) {
        return "\"" + names.get(0) + "\"" + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "");
    }

    private static Concern concern(Severity severity, QueueSummary queue, String topic, String text) {
        return new Concern(severity, ObjectKind.QUEUE, queue.name(), topic, text);
    }
}
