package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.twoLines;
import static dev.baton.console.html.Formats.when;

import dev.baton.Page;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import j2html.tags.DomContent;

/** A queue's workers, with when each was last heard. */
final class WorkersPage {
    private WorkersPage() {}

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        WorkQueue<Payload> queue = frame.queue().handle();
        Page<WorkerStatus> page = visit.cursor()
                .map(cursor -> queue.workers(cursor, Visit.PAGE_SIZE))
                .orElseGet(() -> queue.workers(Visit.PAGE_SIZE));
        DomContent table = Table.of(page.items(), WorkerStatus::id)
                .column("Process", worker -> twoLines(Formats.name(worker.process()), Formats.name(worker.id())))
                .column(
                        "State",
                        worker -> QueueSummary.isSilent(worker) ? badge(Tone.BAD, "silent") : badge(Tone.GOOD, "live"))
                .column(
                        "Last heard",
                        worker -> when(worker.lastHeard(), worker.lastHeard().plus(worker.silence())))
                .column("Started", worker -> frame.time(worker.startedAt()))
                .number("Slots", WorkerStatus::concurrency)
                .whenEmpty(
                        "No worker is alive",
                        "None has been heard for 30 seconds. A consumer that polls, or runs Baton 0.1, is not listed here.")
                .render();
        return frame.view(frame.to("queue-workers"))
                .add(
                        table,
                        visit.pager(page.next()),
                        page.items().isEmpty()
                                ? NOTHING
                                : inline(
                                        muted(
                                                "A live worker is heard every 10 seconds. One that was killed falls silent, and leaves the list after 30.")));
    }
}
