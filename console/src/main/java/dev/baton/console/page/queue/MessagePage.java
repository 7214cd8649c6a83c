package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Formats.count;
import static dev.baton.console.html.Formats.number;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import dev.baton.console.html.Components;
import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Cause;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One message, or what is kept of one that has ended. */
final class MessagePage {
    private static final int MOST_BYTES_DUMPED = 4096;
    private static final int MOST_HEADERS_SHOWN = 50;

    private MessagePage() {}

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        String id = visit.required("id");
        Optional<QueuedMessage<Payload>> found = frame.queue().handle().find(id);
        Optional<MessageStatus> status = frame.queue().handle().status(id);
        View view = found.map(message -> inQueue(frame, message, status))
                .orElseGet(() -> View.titled(id)
                        .under("Queues", QueuePages.LIST)
                        .under(frame.queue().name(), frame.to("queue")));
        if (found.isEmpty() && status.isEmpty()) {
            view.add(
                    Components.empty(
                            "The queue has no message with this id",
                            "It may have been completed, cancelled or purged, or have expired. Only a message whose sender asked to keep its result can be found after that."),
                    visit.filter(frame.to("queue-message"), "Find", Field.text("id", "Id", "order-1042")));
        } else if (found.isEmpty()) {
            view.badges(badgeOf(status.get().state())).add(outcome(frame, status.get()));
        }
        return view;
    }

    private static View inQueue(QueueFrame frame, QueuedMessage<Payload> message, Optional<MessageStatus> status) {
        ListedState state = Messages.stateOf(message);
        String label = switch (state) {
            case READY -> "Ready";
            case DELAYED -> "Delayed";
            case RETRYING -> "Retrying";
            case IN_FLIGHT -> "In flight";
            case DEAD -> "Dead";
        };
        Tone tone = switch (state) {
            case READY, DELAYED -> Tone.INFO;
            case RETRYING -> Tone.WARNING;
            case IN_FLIGHT -> Tone.GOOD;
            case DEAD -> Tone.BAD;
        };
        return frame.viewWithin(message.id(), label, frame.to(state))
                .badges(badge(tone, label.toLowerCase(Locale.ROOT)))
                .buttons(buttons(frame, message))
                .add(
                        message.lastError()
                                .map(error -> notice(
                                        state == ListedState.DEAD ? Tone.BAD : Tone.WARNING,
                                        state == ListedState.DEAD
                                                ? "It has failed for good."
                                                : "Its last attempt failed.",
                                        Formats.name(error)))
                                .orElse(NOTHING),
                        columns(
                                card("Details", facts(details(frame, message))),
                                card("Headers", headers(frame.visit(), message))),
                        status.filter(any -> message.isResultKept())
                                .map(kept -> outcome(frame, kept))
                                .orElse(NOTHING),
                        contentCard(frame.visit(), "Payload", message.payload()),
                        message.lastStackTrace()
                                .map(stack -> card("Stack trace", Components.codeBlock(stack)))
                                .orElse(NOTHING));
    }

    private static DomContent[] buttons(QueueFrame frame, QueuedMessage<Payload> message) {
        Visit visit = frame.visit();
        List<QueuedMessage<Payload>> shown = List.of(message);
        DomContent cancel = visit.dangerButton(
                "Cancel message", frame.actionOn("queue-cancel", shown).with("id", message.id()));
        return switch (message.state()) {
            case IN_FLIGHT -> new DomContent[0];
            case READY -> new DomContent[] {cancel};
            case DELAYED ->
                new DomContent[] {
                    visit.button(
                            "Run now", frame.actionOn("queue-run-now", shown).with("id", message.id())),
                    cancel
                };
            case DEAD ->
                new DomContent[] {
                    visit.button("Retry", frame.actionOn("queue-retry", shown).with("id", message.id())),
                    visit.dangerButton(
                            "Purge", frame.actionOn("queue-purge", shown).with("id", message.id()))
                };
        };
    }

    private static List<Fact> details(QueueFrame frame, QueuedMessage<Payload> message) {
        QueueStats stats = frame.summary().stats();
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact(
                "Attempts",
                message.attempt()
                        + (stats.maxAttempts().isPresent()
                                ? " of " + stats.maxAttempts().getAsInt()
                                : "")));
        facts.add(new Fact("Sent", frame.time(message.sentAt())));
        facts.add(new Fact("Due", frame.time(message.dueAt())));
        if (message.state() == QueuedMessage.State.IN_FLIGHT) {
            facts.add(new Fact("Started", frame.time(message.startedAt(), "not recorded")));
            facts.add(new Fact("Worker", frame.workerOf(message)));
        }
        message.diedAt().ifPresent(time -> facts.add(new Fact("Died", frame.time(time))));
        if (message.state() == QueuedMessage.State.DEAD) {
            Link sameCause =
                    frame.to(ListedState.DEAD).with("cause", Cause.of(message).id());
            facts.add(new Fact("Cause", link(sameCause, "All that died of this")));
        }
        facts.add(new Fact("Priority", Integer.toString(message.priority())));
        message.group().ifPresent(group -> facts.add(new Fact("Group", frame.groupLink(group))));
        message.batch().ifPresent(batch -> facts.add(new Fact("Batch", frame.batchLink(batch))));
        message.finishedBatch().ifPresent(batch -> facts.add(new Fact("Follow-up of", frame.batchLink(batch.name()))));
        if (message.hasNextRun()) {
            facts.add(new Fact("Next run", "A later message with this id is held until this one has ended"));
        }
        return facts;
    }

    private static DomContent headers(Visit visit, QueuedMessage<?> message) {
        int leftOut = message.headers().size() - MOST_HEADERS_SHOWN;
        DomContent table = Table.of(
                        message.headers().entrySet().stream()
                                .limit(MOST_HEADERS_SHOWN)
                                .toList(),
                        Map.Entry::getKey)
                .column("Name", header -> Formats.name(header.getKey()))
                .column("Value", header -> visit.payload(header.getValue()))
                .whenEmpty("No headers", "Its sender has set none.")
                .render();
        return leftOut > 0
                ? each(table, p(muted(number(leftOut) + " more are not shown. The command line prints them all.")))
                : table;
    }

    private static DomContent outcome(QueueFrame frame, MessageStatus status) {
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact("Outcome", badgeOf(status.state())));
        status.endedAt().ifPresent(time -> facts.add(new Fact("Ended", frame.time(time))));
        facts.add(new Fact(
                "Progress",
                status.progress()
                        .map(progress -> inline(
                                Components.meter(Tone.INFO, progress.percent(), 100),
                                text(progress.percent() + "%"),
                                Formats.name(progress.note())))
                        .orElseGet(() -> muted("none reported"))));
        status.error().ifPresent(error -> facts.add(new Fact("Error", Formats.name(error))));
        return each(
                card("Progress and outcome", facts(facts)),
                status.result(Payload.CODEC)
                        .map(result -> contentCard(frame.visit(), "Result", result))
                        .orElse(NOTHING));
    }

    private static DomContent badgeOf(MessageStatus.State state) {
        Tone tone = switch (state) {
            case PENDING -> Tone.INFO;
            case SUCCEEDED -> Tone.GOOD;
            case DIED -> Tone.BAD;
            case EXPIRED, CANCELLED -> Tone.WARNING;
        };
        return badge(tone, state.name().toLowerCase(Locale.ROOT));
    }

    private static DomContent contentCard(Visit visit, String heading, Payload content) {
        String size = Formats.bytes(content.size());
        if (content.isText() || visit.hidesPayloads()) {
            return cardWithTools(
                    heading, muted(size), content.size() == 0 ? muted("It is empty.") : visit.payload(content.text()));
        }
        String cut = "Cut after " + count(MOST_BYTES_DUMPED, "byte") + " of " + number(content.size())
                + ". The command line prints it whole, in base64.";
        return cardWithTools(
                heading,
                muted("binary, " + size),
                visit.payload(content.hexDump(MOST_BYTES_DUMPED)),
                content.size() > MOST_BYTES_DUMPED ? p(muted(cut)) : NOTHING);
    }
}
