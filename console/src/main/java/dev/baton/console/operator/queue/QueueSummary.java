package dev.baton.console.operator.queue;

import dev.baton.queue.GroupStats;
import dev.baton.queue.QueueStats;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * A queue as a whole.
 *
 * @param lastMinute its throughput in about that time
 * @param workers up to {@link QueueOperations#MOST_IN_A_SUMMARY}, as are the schedules
 * @param firstGroups one page of its groups
 */
public record QueueSummary(
        String name,
        QueueStats stats,
        List<Throughput> lastMinute,
        List<WorkerStatus> workers,
        List<ScheduleStatus> schedules,
        List<GroupStats> firstGroups,
        boolean hasMoreGroups) {
    /** A worker calls every ten seconds. */
    private static final Duration LONGEST_USUAL_SILENCE = Duration.ofSeconds(15);

    /** Returns whether a worker has missed a heartbeat, as when it was killed. It is listed until it has missed three. */
    public static boolean isSilent(WorkerStatus worker) {
        return worker.silence().compareTo(LONGEST_USUAL_SILENCE) >= 0;
    }

    /** Returns whether it looks the same as a name that nobody has ever used. */
    public boolean isUnused() {
        return stats.ready() + stats.delayed() + stats.inFlight() + stats.dead() == 0
                && !hasHandledAny()
                && !stats.isPaused()
                && firstGroups.isEmpty()
                && workers.isEmpty()
                && schedules.isEmpty();
    }

    public long liveWorkers() {
        return workers.stream().filter(worker -> !isSilent(worker)).count();
    }

    public long completedPerMinute() {
        return perMinute(Throughput::completed);
    }

    public long failedPerMinute() {
        return perMinute(Throughput::failed);
    }

    /** Returns whether any attempt has ended in about the last minute. */
    public boolean hasHandledAny() {
        return completedPerMinute() + failedPerMinute() > 0;
    }

    private long perMinute(ToLongFunction<Throughput> count) {
        Duration length = Duration.between(
                lastMinute.get(0).start(), lastMinute.get(lastMinute.size() - 1).end());
        return Math.round((double) lastMinute.stream().mapToLong(count).sum()
                * Duration.ofMinutes(1).toMillis()
                / length.toMillis());
    }

    /** Returns the soonest tick of the schedules that are running. */
    public Optional<Instant> nextTick() {
        return schedules.stream()
                .filter(ScheduleStatus::isRunning)
                .flatMap(schedule -> schedule.nextTick().stream())
                .min(Instant::compareTo);
    }

    /** Returns the worker that has a message, unless that is no longer listed. A consumer that polls never is. */
    public Optional<WorkerStatus> worker(String id) {
        return workers.stream().filter(worker -> worker.id().equals(id)).findFirst();
    }
}
