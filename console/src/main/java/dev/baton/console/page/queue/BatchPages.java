package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Formats.number;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Components;
import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Field;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.ListedState;
import dev.baton.queue.WorkQueue;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;

/** A queue's batches that wait for their members, and any one batch. */
final class BatchPages {
    private BatchPages() {}

    static View list(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        WorkQueue<Payload> queue = frame.queue().handle();
        Page<BatchStatus> page = visit.cursor()
                .map(cursor -> queue.sealedBatches(cursor, Visit.PAGE_SIZE))
                .orElseGet(() -> queue.sealedBatches(Visit.PAGE_SIZE));
        DomContent table = Table.of(page.items(), BatchStatus::name)
                .column("Batch", batch -> frame.batchLink(batch.name()))
                .column("Ended", BatchPages::progress)
                .number("Pending", BatchStatus::pending)
                .number("Succeeded", BatchStatus::succeeded)
                .number("Died", BatchStatus::died)
                .number("Expired", BatchStatus::expired)
                .number("Cancelled", BatchStatus::cancelled)
                .whenEmpty(
                        "No batch waits for its members",
                        "A batch is listed from when it is sealed until it finishes. Open any other by its name, for a day after it has finished.")
                .render();
        return frame.view(frame.to("queue-batches"))
                .add(
                        visit.filter(frame.to("queue-batch"), "Open", Field.text("batch", "Batch", "its whole name")),
                        table,
                        visit.pager(page.next()));
    }

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        BatchStatus batch = frame.queue().batch(visit.required("batch"));
        boolean isFinished = batch.state() == BatchStatus.State.FINISHED;
        return frame.viewWithin(batch.name(), "Batches", frame.to("queue-batches"))
                .badges(badge(
                        isFinished ? Tone.GOOD : Tone.INFO, batch.state().name().toLowerCase(Locale.ROOT)))
                .add(
                        Tile.row(
                                Tile.of("Pending", batch.pending()),
                                Tile.of("Succeeded", batch.succeeded()),
                                Tile.of("Died", batch.died())
                                        .withTone(batch.died() > 0 ? Tone.BAD : Tone.NEUTRAL)
                                        .withLink(frame.to(ListedState.DEAD).with("batch", batch.name())),
                                Tile.of("Expired", batch.expired()),
                                Tile.of("Cancelled", batch.cancelled())),
                        card(
                                "Details",
                                facts(
                                        List.of(
                                                new Fact("Ended", progress(batch)),
                                                new Fact(
                                                        "Follow-up",
                                                        isFinished
                                                                ? frame.messageLink(batch.followUpId())
                                                                : text(
                                                                        "It is sent once the batch is sealed and all members have ended"))))));
    }

    private static DomContent progress(BatchStatus batch) {
        long ended = batch.size() - batch.pending();
        return inline(
                Components.meter(batch.died() > 0 ? Tone.WARNING : Tone.GOOD, ended, batch.size()),
                text(number(ended) + " of " + number(batch.size())));
    }
}
