package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Formats.count;
import static dev.baton.console.html.Formats.duration;
import static dev.baton.console.html.Formats.number;
import static j2html.TagCreator.each;

import dev.baton.console.html.Chart;
import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Sample;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.QueueConcerns;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueueStats;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkerStatus;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** One queue at a glance: what is wrong with it, its counts, and how they move. */
final class QueuePage {
    private static final int RUNNING_SHOWN = 5;
    private static final Duration LONGEST_CHART = Duration.ofHours(1);
    private static final Duration SHORTEST_CHART = Duration.ofMinutes(2);

    /** A rate over less time than this jumps about. */
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(3);

    private QueuePage() {}

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        Messages.Running running = frame.queue().messages().running(RUNNING_SHOWN);
        return frame.view(frame.to("queue"))
                .add(
                        each(QueueConcerns.USUAL.of(frame.summary(), running), concern -> explain(frame, concern)),
                        tiles(frame),
                        throughputChart(frame),
                        historyCharts(frame),
                        running.longest().isEmpty()
                                ? NOTHING
                                : card(
                                        "Running longest",
                                        frame.runningTable(running.longest()).render()),
                        columns(
                                card(
                                        "Find a message",
                                        visit.filter(
                                                frame.to("queue-message"),
                                                "Find",
                                                Field.text("id", "Id", "order-1042"))),
                                card("Settings and schedules", settings(frame))));
    }

    private static DomContent explain(QueueFrame frame, Concern concern) {
        Tone tone = switch (concern.severity()) {
            case CRITICAL -> Tone.BAD;
            case WARNING -> Tone.WARNING;
            case NOTICE -> Tone.INFO;
        };
        Optional<Link> details = frame.visit()
                .routes()
                .linkTo(concern)
                .filter(page -> !page.path().equals("queue"));
        return notice(
                tone,
                Formats.visible(concern.text()),
                details.map(page -> link(page, "Look into it")).orElse(NOTHING));
    }

    private static DomContent tiles(QueueFrame frame) {
        QueueSummary summary = frame.summary();
        QueueStats stats = summary.stats();
        long slots = summary.workers().stream()
                .filter(worker -> !QueueSummary.isSilent(worker))
                .mapToLong(WorkerStatus::concurrency)
                .sum();
        return Tile.row(
                Tile.of("Ready", stats.ready()).withLink(frame.to(ListedState.READY)),
                Tile.of("Lag", duration(stats.lag())).withRemark("of the oldest ready"),
                Tile.of("In flight", stats.inFlight()).withLink(frame.to(ListedState.IN_FLIGHT)),
                Tile.of("Delayed", stats.delayed()).withRemark("or retrying").withLink(frame.to(ListedState.DELAYED)),
                Tile.of("Dead", stats.dead())
                        .withTone(stats.dead() > 0 ? Tone.BAD : Tone.NEUTRAL)
                        .withLink(frame.to(ListedState.DEAD)),
                Tile.of("Workers", summary.liveWorkers())
                        .withRemark(count(slots, "slot"))
                        .withLink(frame.to("queue-workers")));
    }

    /** It starts where the queue's last hour has its first attempt, so that a young queue's chart is not mostly empty. */
    private static DomContent throughputChart(QueueFrame frame) {
        Instant latestStart = frame.now().minus(SHORTEST_CHART);
        List<Throughput> intervals = frame.queue().handle().throughput(LONGEST_CHART).stream()
                .skip(1)
                .dropWhile(each ->
                        each.completed() + each.failed() == 0 && each.end().isBefore(latestStart))
                .filter(each -> lengthOf(each).compareTo(SHORTEST_INTERVAL) >= 0)
                .toList();
        return Chart.of("Throughput")
                .line("Completed", Tone.GOOD, rates(intervals, Throughput::completed))
                .line("Failed", Tone.BAD, rates(intervals, Throughput::failed))
                .perSecond()
                .render();
    }

    private static List<Sample> rates(List<Throughput> intervals, ToLongFunction<Throughput> count) {
        return intervals.stream()
                .map(each -> new Sample(each.end(), count.applyAsLong(each) / secondsOf(lengthOf(each))))
                .toList();
    }

    private static Duration lengthOf(Throughput interval) {
        return Duration.between(interval.start(), interval.end());
    }

    private static double secondsOf(Duration length) {
        return length.toMillis() / 1000.0;
    }

    /** The server keeps no history of these, so they begin when somebody opens the page. */
    private static DomContent historyCharts(QueueFrame frame) {
        QueueStats stats = frame.summary().stats();
        return columns(
                Chart.of("Messages")
                        .line("Ready", Tone.INFO, history(frame, "ready", (double) stats.ready()))
                        .line("In flight", Tone.GOOD, history(frame, "in flight", (double) stats.inFlight()))
                        .line("Delayed", Tone.NEUTRAL, history(frame, "delayed", (double) stats.delayed()))
                        .line("Dead", Tone.BAD, history(frame, "dead", (double) stats.dead()))
                        .render(),
                Chart.of("Lag")
                        .line("Oldest ready", Tone.WARNING, history(frame, "lag", secondsOf(stats.lag())))
                        .inSeconds()
                        .render());
    }

    private static List<Sample> history(QueueFrame frame, String figure, double value) {
        return frame.visit().history().record(value, "queue", frame.queue().name(), figure);
    }

    private static DomContent settings(QueueFrame frame) {
        QueueStats stats = frame.summary().stats();
        return facts(List.of(
                new Fact(
                        "Attempts",
                        stats.maxAttempts().isPresent()
                                ? "at most " + number(stats.maxAttempts().getAsInt())
                                : "as each consumer says"),
                new Fact(
                        "In flight per group",
                        stats.groupConcurrency().isPresent()
                                ? "at most " + number(stats.groupConcurrency().getAsInt())
                                : "no limit"),
                new Fact("Next tick", frame.time(frame.summary().nextTick(), "no schedule is running"))));
    }
}
