package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.notice;

import dev.baton.Page;
import dev.baton.console.html.Components;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueuedMessage;
import j2html.tags.DomContent;
import java.util.List;

/** A queue's messages in one state, other than its dead letters. */
final class MessageListPage {
    private MessageListPage() {}

    static View show(Visit visit) {
        ListedState state = Messages.stateNamed(visit.required("state"));
        return switch (state) {
            case READY, DELAYED, RETRYING -> waiting(QueueFrame.of(visit), state);
            case IN_FLIGHT -> inFlight(QueueFrame.of(visit));
            case DEAD -> DeadLettersPage.show(visit);
        };
    }

    private static View waiting(QueueFrame frame, ListedState state) {
        Visit visit = frame.visit();
        Page<QueuedMessage<Payload>> page = frame.queue().messages().list(state, visit.cursor(), Visit.PAGE_SIZE);
        Table<QueuedMessage<Payload>> table = frame.table(page.items());
        if (page.items().stream().anyMatch(message -> message.lastError().isPresent())) {
            table.column(
                            "Last error",
                            message ->
                                    message.lastError().map(Components::excerpt).orElse(NOTHING))
                    .number("Attempts", QueuedMessage::attempt);
        }
        table.number("Priority", QueuedMessage::priority)
                .column("Sent", message -> frame.time(message.sentAt()))
                .column("Due", message -> frame.time(message.dueAt()))
                .selectable(List.of(
                        state == ListedState.READY
                                ? NOTHING
                                : visit.selectionButton("Run now", frame.actionOn("queue-run-now", page.items()), "id"),
                        visit.dangerSelectionButton(
                                "Cancel messages", frame.actionOn("queue-cancel", page.items()), "id")));
        if (page.next().isPresent()) {
            table.whenEmpty(
                    "None found so far",
                    "Delayed and retrying messages are stored together, and the next page looks further.");
        } else if (state == ListedState.READY) {
            table.whenEmpty("No message is ready", "A message is ready from when it is due until a consumer takes it.");
        } else if (state == ListedState.DELAYED) {
            table.whenEmpty(
                    "No message is delayed",
                    "One that was sent with a delay or a due time waits here, and one that has failed under Retrying.");
        } else {
            table.whenEmpty(
                    "No message waits for a retry", "A message whose attempt has failed waits here for its next one.");
        }
        boolean hasRetries = state == ListedState.RETRYING && !page.items().isEmpty();
        return frame.view(frame.to(state), page)
                .buttons(hasRetries ? visit.button("Run all retries now", frame.to("queue-run-retries")) : NOTHING)
                .add(table.render(), visit.pager(page.next()));
    }

    /** The queue lists them by when their visibility timeouts end, which does not say which is stuck. */
    private static View inFlight(QueueFrame frame) {
        Visit visit = frame.visit();
        View view = frame.view(frame.to(ListedState.IN_FLIGHT));
        if (visit.optional("all").isPresent()) {
            Page<QueuedMessage<Payload>> page =
                    frame.queue().messages().list(ListedState.IN_FLIGHT, visit.cursor(), Visit.PAGE_SIZE);
            return view.add(inFlightTable(frame, page.items()), visit.pager(page.next()));
        }
        Messages.Running running = frame.queue().messages().running(Visit.PAGE_SIZE);
        if (running.longest().size() == Visit.PAGE_SIZE || !running.isComplete()) {
            view.add(notice(
                    Tone.INFO,
                    running.isComplete()
                            ? "These have been running longest."
                            : "These have been running longest, of those that there was time to read.",
                    link(visit.here().with("all", true), "Page through all of them")));
        }
        return view.add(inFlightTable(frame, running.longest()));
    }

    private static DomContent inFlightTable(QueueFrame frame, List<QueuedMessage<Payload>> messages) {
        return frame.runningTable(messages)
                .whenEmpty(
                        "No message is in flight",
                        "A message is listed here while a consumer has it, with its worker and its start.")
                .render();
    }
}
