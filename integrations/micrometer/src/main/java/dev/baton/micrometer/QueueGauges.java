package dev.baton.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Suppliers;
import dev.baton.BatonException;
import dev.baton.Page;
import dev.baton.queue.GroupStats;
import dev.baton.queue.QueueStats;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One queue's gauges. Each is NaN while its value is not known, and never a part of it. */
final class QueueGauges {
    private static final Duration COUNTS_KEPT_FOR = Duration.ofSeconds(1);
    private static final Duration LISTS_KEPT_FOR = Duration.ofSeconds(10);
    private static final int PAGE_SIZE = 250;

    /** A scrape must not walk through a hundred thousand groups. */
    private static final int MOST_ITEMS = 1000;

    private final WorkQueue<?> queue;
    private final MeterRegistry meters;
    private final Supplier<Optional<QueueStats>> stats;

    QueueGauges(WorkQueue<?> queue, MeterRegistry meters) {
        this.queue = queue;
        this.meters = meters;
        stats = remembered(COUNTS_KEPT_FOR, () -> Optional.of(queue.stats()));
    }

    void register() {
        gauge("baton.queue.messages", valueOf(stats, QueueStats::ready), "state", "ready");
        gauge("baton.queue.messages", valueOf(stats, QueueStats::delayed), "state", "delayed");
        gauge("baton.queue.messages", valueOf(stats, QueueStats::inFlight), "state", "in_flight");
        gauge("baton.queue.messages", valueOf(stats, QueueStats::dead), "state", "dead");
        gauge("baton.queue.paused", valueOf(stats, found -> found.isPaused() ? 1 : 0));
        TimeGauge.builder("baton.queue.lag", valueOf(stats, found -> found.lag().toMillis()), MILLISECONDS)
                .tag("queue", queue.name())
                .register(meters);

        Supplier<Optional<List<GroupStats>>> groups = listed(queue::groups, queue::groups);
        for (String state : List.of("active", "deferred", "paused")) {
            gauge("baton.queue.groups", countOf(groups, group -> stateOf(group).equals(state)), "state", state);
        }
        Supplier<Optional<List<ScheduleStatus>>> schedules = listed(queue::schedules, queue::schedules);
        gauge("baton.queue.schedules", countOf(schedules, ScheduleStatus::isRunning), "state", "running");
        gauge("baton.queue.schedules", countOf(schedules, schedule -> !schedule.isRunning()), "state", "stopped");
        Supplier<Optional<List<WorkerStatus>>> workers = listed(queue::workers, queue::workers);
        gauge("baton.queue.workers", valueOf(workers, List::size));
    }

    private static String stateOf(GroupStats group) {
        if (group.isPaused()) {
            return "paused";
        }
        return group.deferredUntil().isPresent() ? "deferred" : "active";
    }

    private void gauge(String name, Supplier<Number> value, String... tags) {
        Gauge.builder(name, value).tag("queue", queue.name()).tags(tags).register(meters);
    }

    private static <T> Supplier<Number> valueOf(Supplier<Optional<T>> source, Function<T, Number> value) {
        return () -> source.get().map(value).orElse(Double.NaN);
    }

    private static <T> Supplier<Number> countOf(Supplier<Optional<List<T>>> list, Predicate<T> counts) {
        return valueOf(list, items -> items.stream().filter(counts).count());
    }

    /** It does not ask while the counts cannot be read, so that an outage costs a scrape one call timeout. */
    private <T> Supplier<Optional<List<T>>> listed(
            IntFunction<Page<T>> first, BiFunction<String, Integer, Page<T>> next) {
        return remembered(
                LISTS_KEPT_FOR,
                () -> stats.get().flatMap(reachable -> {
                    Page<T> page = first.apply(PAGE_SIZE);
                    List<T> items = new ArrayList<>(page.items());
                    while (items.size() < MOST_ITEMS && page.next().isPresent()) {
                        page = next.apply(page.next().get(), PAGE_SIZE);
                        items.addAll(page.items());
                    }
                    return page.next().isPresent() ? Optional.empty() : Optional.of(items);
                }));
    }

    private static <T> Supplier<Optional<T>> remembered(Duration time, Supplier<Optional<T>> read) {
        return Suppliers.memoizeWithExpiration(
                () -> {
                    try {
                        return read.get();
                    } catch (BatonException e) {
                        return Optional.empty();
                    }
                },
                time);
    }
}
