package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static dev.baton.console.html.Formats.count;
import static dev.baton.console.html.Formats.number;
import static j2html.TagCreator.text;

import com.google.common.base.Ascii;
import dev.baton.Page;
import dev.baton.console.html.Components;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Cause;
import dev.baton.console.operator.queue.Causes;
import dev.baton.console.operator.queue.DeadLetterFilter;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueuedMessage;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** A queue's dead letters: their causes first, and then the letters themselves, the oldest first. */
final class DeadLettersPage {
    /** The parameters of a filter, which an action on all that it chooses takes too. */
    private static final List<String> FILTERS = List.of("cause", "error", "payload", "group", "batch");

    private static final int MOST_CAUSES_SHOWN = 20;
    private static final int LONGEST_CAUSE = 200;

    private DeadLettersPage() {}

    static DeadLetterFilter filterOf(Visit visit) {
        return new DeadLetterFilter(
                visit.optional("cause"),
                visit.optional("error"),
                visit.payloadFilter("payload"),
                visit.optional("group"),
                visit.optional("batch"));
    }

    static Link withFilterOf(Visit visit, Link target) {
        Link filtered = target;
        for (String name : FILTERS) {
            filtered = filtered.with(name, visit.optional(name));
        }
        return filtered;
    }

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        DeadLetterFilter filter = filterOf(visit);
        if (frame.summary().stats().dead() == 0) {
            return frame.view(frame.to(ListedState.DEAD))
                    .add(Components.empty(
                            "No dead letters",
                            "A message that has used up its attempts is kept here until it is retried or purged."));
        }
        Page<QueuedMessage<Payload>> page = frame.queue().deadLetters().search(filter, visit.cursor(), Visit.PAGE_SIZE);
        boolean showsCauses = filter.choosesAll() && visit.cursor().isEmpty();
        return frame.view(frame.to(ListedState.DEAD), page)
                .add(
                        unfinishedChange(frame),
                        showsCauses ? causes(frame) : NOTHING,
                        filter.choosesAll() ? NOTHING : chosen(frame, filter, page),
                        cardWithTools(
                                filter.choosesAll() ? "All dead letters" : "Chosen dead letters",
                                page.items().isEmpty() && page.next().isEmpty()
                                        ? NOTHING
                                        : buttonsForAll(frame, filter, page),
                                searchForm(frame),
                                letters(frame, page)),
                        visit.pager(page.next()));
    }

    /** A change to very many stops after a time, and leads here with what it needs to go on. */
    private static DomContent unfinishedChange(QueueFrame frame) {
        Visit visit = frame.visit();
        if (visit.optional(MessageActions.FROM).isEmpty()) {
            return NOTHING;
        }
        boolean purges = visit.optional(MessageActions.PURGING).isPresent();
        Link action = withFilterOf(visit, frame.to(purges ? "queue-purge-all" : "queue-retry-all"))
                .with(MessageActions.SEEN, visit.required(MessageActions.SEEN))
                .with(MessageActions.FROM, visit.required(MessageActions.FROM));
        return notice(
                Tone.WARNING,
                "There were too many for one step.",
                visit.button(purges ? "Go on purging" : "Go on retrying", action));
    }

    private static DomContent causes(QueueFrame frame) {
        Visit visit = frame.visit();
        Causes causes =
                visit.shared(frame.queue().name(), Causes.class, frame.queue().deadLetters()::causes);
        List<Causes.Share> shown =
                causes.shares().stream().limit(MOST_CAUSES_SHOWN).toList();
        DomContent table = Table.of(shown, share -> share.cause().id())
                .column(
                        "Cause",
                        share -> twoLines(
                                link(
                                        frame.to(ListedState.DEAD)
                                                .with("cause", share.cause().id()),
                                        shortened(share.cause().reason())),
                                share.cause()
                                        .root()
                                        .map(root -> Formats.name("caused by " + shortened(root)))
                                        .orElse(NOTHING)))
                .numeric("Dead letters", share -> text(amountOf(share, causes)))
                .column("First", share -> frame.time(share.firstDiedAt()))
                .column("Latest", share -> frame.time(share.lastDiedAt()))
                .actions(share -> inline(
                        visit.button("Retry these", actionOn(frame, "queue-retry-all", share, causes)),
                        visit.dangerButton("Purge these", actionOn(frame, "queue-purge-all", share, causes))))
                .whenEmpty("No causes yet", "These have died within the last few seconds.")
                .render();
        String sampled = causes.isExact()
                ? ""
                : "Estimated from " + number(causes.lookedAt()) + " of " + number(causes.dead())
                        + ", so a rare cause may be missing. ";
        int leftOut = causes.shares().size() - shown.size();
        String rarer = leftOut == 0 ? "" : count(leftOut, "rarer cause") + " not shown. ";
        return cardWithTools("Causes", muted(sampled + rarer + "# stands for a number or an id."), table);
    }

    private static String shortened(String reason) {
        return reason.isEmpty() ? "(no reason given)" : Ascii.truncate(reason, LONGEST_CAUSE, "…");
    }

    private static String amountOf(Causes.Share share, Causes causes) {
        return (causes.isExact() ? "" : "about ") + number(share.count());
    }

    private static Link actionOn(QueueFrame frame, String path, Causes.Share share, Causes causes) {
        return frame.to(path)
                .with("cause", share.cause().id())
                .with(MessageActions.REASON, shortened(share.cause().reason()))
                .with(MessageActions.SEEN, causes.readAt())
                .with(causes.isExact() ? MessageActions.COUNT : MessageActions.ESTIMATE, share.count());
    }

    private static DomContent chosen(QueueFrame frame, DeadLetterFilter filter, Page<QueuedMessage<Payload>> page) {
        Optional<Cause> cause =
                filter.cause().flatMap(any -> page.items().stream().findFirst()).map(Cause::of);
        return notice(
                Tone.INFO,
                Formats.visible("Only " + filter.describe() + "."),
                cause.map(each -> twoLines(
                                Formats.name(each.reason()),
                                each.root()
                                        .map(root -> Formats.name("caused by " + root))
                                        .orElse(NOTHING)))
                        .orElse(NOTHING),
                link(frame.to(ListedState.DEAD), "Show all"));
    }

    private static DomContent buttonsForAll(
            QueueFrame frame, DeadLetterFilter filter, Page<QueuedMessage<Payload>> page) {
        Visit visit = frame.visit();
        String which = filter.choosesAll() ? " all" : " all chosen";
        return inline(
                visit.button("Retry" + which, actionOnAll(frame, "queue-retry-all", filter, page)),
                visit.dangerButton("Purge" + which, actionOnAll(frame, "queue-purge-all", filter, page)));
    }

    private static Link actionOnAll(
            QueueFrame frame, String path, DeadLetterFilter filter, Page<QueuedMessage<Payload>> page) {
        if (filter.choosesAll()) {
            return frame.to(path)
                    .with(MessageActions.SEEN, frame.now())
                    .with(MessageActions.COUNT, frame.summary().stats().dead());
        }
        Link action = withFilterOf(frame.visit(), frame.actionOn(path, page.items()));
        boolean isWholeList = frame.visit().cursor().isEmpty() && page.next().isEmpty();
        return isWholeList ? action.with(MessageActions.COUNT, page.items().size()) : action;
    }

    private static DomContent searchForm(QueueFrame frame) {
        Visit visit = frame.visit();
        Link target = withFilterOf(visit, frame.to(ListedState.DEAD));
        Field error = Field.text("error", "In the error or stack", "ConnectException");
        return visit.hidesPayloads()
                ? visit.filter(target, "Search", error)
                : visit.filter(target, "Search", error, Field.text("payload", "In the payload", ""));
    }

    private static DomContent letters(QueueFrame frame, Page<QueuedMessage<Payload>> page) {
        Visit visit = frame.visit();
        Table<QueuedMessage<Payload>> table = frame.table(page.items())
                .column(
                        "Error",
                        dead -> dead.lastError().map(Components::excerpt).orElse(NOTHING))
                .number("Attempts", QueuedMessage::attempt)
                .column("Died", dead -> frame.time(dead.diedAt(), ""))
                .selectable(List.of(
                        visit.selectionButton("Retry selected", frame.actionOn("queue-retry", page.items()), "id"),
                        visit.dangerSelectionButton(
                                "Purge selected", frame.actionOn("queue-purge", page.items()), "id")));
        return (page.next().isPresent()
                        ? table.whenEmpty("None found so far", "There are many, and the next page looks further.")
                        : table.whenEmpty("None fits", "No dead letter from here on fits the search."))
                .render();
    }
}
