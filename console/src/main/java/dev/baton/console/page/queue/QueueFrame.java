package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static dev.baton.console.html.Formats.number;
import static dev.baton.console.html.Formats.when;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Components;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.operator.queue.QueueOperations;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What all pages of one queue share: its title, its tabs, and the cells that tell of its messages. */
record QueueFrame(Visit visit, QueueOperations queue, QueueSummary summary) {
    static QueueFrame of(Visit visit) {
        QueueOperations queue = QueuePages.queueOf(visit);
        return new QueueFrame(visit, queue, queue.summary());
    }

    Link to(String path) {
        return QueuePages.to(path, queue.name());
    }

    Link to(ListedState state) {
        return QueuePages.messages(queue.name(), state);
    }

    Instant now() {
        return summary.stats().readAt();
    }

    DomContent time(Instant moment) {
        return when(moment, now());
    }

    DomContent time(Optional<Instant> moment, String otherwise) {
        return moment.map(this::time).orElseGet(() -> muted(otherwise));
    }

    /** Starts the view of one of the queue's tabs. */
    View view(Link current) {
        QueueStats stats = summary.stats();
        View view = View.titled(queue.name())
                .under("Queues", QueuePages.LIST)
                .badges(stats.isPaused() ? badge(Tone.WARNING, "paused") : NOTHING)
                .buttons(
                        stats.isPaused()
                                ? visit.button("Resume queue", to("queue-resume"))
                                : visit.button("Pause queue", to("queue-pause")))
                .add(Components.tabs(List.of(
                        tab("Summary", to("queue"), current, 0),
                        tab("Ready", to(ListedState.READY), current, stats.ready()),
                        tab("Delayed", to(ListedState.DELAYED), current, 0),
                        tab("Retrying", to(ListedState.RETRYING), current, 0),
                        tab("In flight", to(ListedState.IN_FLIGHT), current, stats.inFlight()),
                        tab("Dead", to(ListedState.DEAD), current, stats.dead()),
                        tab("Groups", to("queue-groups"), current, 0),
                        tab("Batches", to("queue-batches"), current, 0),
                        tab(
                                "Schedules",
                                to("queue-schedules"),
                                current,
                                summary.schedules().size()),
                        tab(
                                "Workers",
                                to("queue-workers"),
                                current,
                                summary.workers().size()))));
        return summary.isUnused()
                ? view.add(
                        notice(
                                Tone.INFO,
                                "Nothing is stored for this queue.",
                                text(
                                        "It has no message, worker, schedule or pause. If that is a surprise, check the name and the key prefix.")))
                : view;
    }

    private static Components.Tab tab(String label, Link target, Link current, long count) {
        return new Components.Tab(label, target, target.href().equals(current.href()), count == 0 ? "" : number(count));
    }

    /** As {@link #view(Link)}, for a page of messages. One that a long search has not filled is too costly to keep live. */
    View view(Link current, Page<?> page) {
        boolean isCutShort = page.next().isPresent() && page.items().size() < Visit.PAGE_SIZE;
        return isCutShort ? view(current).withoutRefresh() : view(current);
    }

    /** Starts the view of something within the queue. */
    View viewWithin(String title, String tabLabel, Link tab) {
        return View.titled(title)
                .under("Queues", QueuePages.LIST)
                .under(queue.name(), to("queue"))
                .under(tabLabel, tab);
    }

    DomContent messageLink(String id) {
        return link(to("queue-message").with("id", id), id);
    }

    DomContent groupLink(String group) {
        return link(to("queue-group").with("group", group), group);
    }

    DomContent batchLink(String batch) {
        return link(to("queue-batch").with("batch", batch), batch);
    }

    /** Starts a table of messages with the columns that every state has. */
    Table<QueuedMessage<Payload>> table(List<QueuedMessage<Payload>> messages) {
        Table<QueuedMessage<Payload>> table = Table.of(messages, QueuedMessage::id)
                .column(
                        "Message",
                        message -> twoLines(
                                inline(
                                        messageLink(message.id()),
                                        message.hasNextRun() ? badge(Tone.INFO, "next run held") : NOTHING),
                                visit.payloadExcerpt(message.payload().textOrSummary())));
        return messages.stream().anyMatch(message -> message.group().isPresent())
                ? table.column(
                        "Group", message -> message.group().map(this::groupLink).orElse(NOTHING))
                : table;
    }

    /** Returns a table of messages in flight. */
    Table<QueuedMessage<Payload>> runningTable(List<QueuedMessage<Payload>> messages) {
        return table(messages)
                .column("Worker", this::workerOf)
                .number("Attempt", QueuedMessage::attempt)
                .column("Started", message -> time(message.startedAt(), "not recorded"));
    }

    DomContent workerOf(QueuedMessage<?> message) {
        String id = message.worker().orElse("");
        return summary.worker(id)
                .map(worker -> twoLines(
                        inline(
                                link(to("queue-workers"), worker.process()),
                                QueueSummary.isSilent(worker) ? badge(Tone.BAD, "silent") : NOTHING),
                        Formats.name(id)))
                .orElseGet(() -> twoLines(Formats.name(id), text("not listed: it polls, or has stopped")));
    }

    /**
     * Returns an action on some of these messages, which knows until when they were read. They were read after the summary, and
     * may have been sent or have died in between.
     */
    Link actionOn(String path, List<QueuedMessage<Payload>> shown) {
        Stream<Instant> times = shown.stream().map(message -> message.diedAt().orElse(message.sentAt()));
        return to(path).with(
                        MessageActions.SEEN, times.reduce(now(), (one, other) -> one.isAfter(other) ? one : other));
    }
}
