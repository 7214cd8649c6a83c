package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Formats.duration;
import static dev.baton.console.html.Formats.number;
import static dev.baton.console.html.Formats.when;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.QueueConcerns;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.operator.queue.Queues;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import dev.baton.queue.ListedState;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.List;

/** The list of queues. */
final class QueueListPage {
    private QueueListPage() {}

    static View show(Visit visit) {
        Listing<String> names = visit.operator().catalog().names(ObjectKind.QUEUE, visit.listingQuery());
        Queues.Summaries summaries = visit.operator().queues().summaries(names.items());
        boolean isSearch = !visit.listingQuery().search().isEmpty();
        DomContent table = Table.of(summaries.read(), QueueSummary::name)
                .column(
                        "Queue",
                        queue -> inline(link(QueuePages.to("queue", queue.name()), queue.name()), badges(queue)))
                .number("Ready", queue -> queue.stats().ready())
                .numeric("Lag", queue -> lag(queue.stats().lag()))
                .number("In flight", queue -> queue.stats().inFlight())
                .number("Delayed", queue -> queue.stats().delayed())
                .numeric("Dead", QueueListPage::dead)
                .number("Done / min", QueueSummary::completedPerMinute)
                .number("Failed / min", QueueSummary::failedPerMinute)
                .number("Workers", QueueSummary::liveWorkers)
                .column(
                        "Next tick",
                        queue -> queue.nextTick()
                                .map(tick -> when(tick, queue.stats().readAt()))
                                .orElse(NOTHING))
                .selectable(List.of(
                        visit.selectionButton("Pause", Link.to("queue-pause"), "name"),
                        visit.selectionButton("Resume", Link.to("queue-resume"), "name")))
                .whenEmpty(
                        isSearch ? "No queue has that in its name" : "No queues",
                        "A queue is listed while it has messages, workers, schedules or a pause, and for an hour after it has handled a message.")
                .render();
        return View.titled("Queues")
                .add(
                        visit.nameFilter(),
                        each(
                                summaries.unreadable(),
                                queue -> notice(
                                        Tone.BAD,
                                        "The queue " + Formats.visible(queue.name()) + " cannot be read.",
                                        text(queue.text()))),
                        summaries.read().isEmpty() && !names.isComplete() ? NOTHING : table,
                        visit.pager(names));
    }

    /** Dead letters have a column of their own. */
    private static DomContent badges(QueueSummary queue) {
        return each(QueueConcerns.USUAL.of(queue, Messages.Running.NONE).stream()
                .filter(concern -> !concern.topic().equals(QueueConcerns.DEAD_LETTERS))
                .map(concern -> badge(
                        concern.severity() == Concern.Severity.CRITICAL ? Tone.BAD : Tone.WARNING, concern.topic())));
    }

    static DomContent lag(Duration lag) {
        return lag.isZero() ? muted("0 s") : text(duration(lag));
    }

    private static DomContent dead(QueueSummary queue) {
        long dead = queue.stats().dead();
        return dead == 0 ? muted("0") : link(QueuePages.messages(queue.name(), ListedState.DEAD), number(dead));
    }
}
