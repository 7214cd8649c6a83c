package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import com.google.common.base.Ascii;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Operator;
import dev.baton.console.operator.stock.JournaledOperations;
import dev.baton.console.operator.stock.JournaledOperations.Condition;
import dev.baton.console.operator.stock.Period;
import dev.baton.console.operator.stock.Statement;
import dev.baton.console.web.Change;
import dev.baton.console.web.Routes;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalEntry;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the pages of inventories and of ledgers have in common: their list, a loss, and the journal.
 *
 * @param title the section's, such as "Ledgers"
 * @param kind its word is also the path of an object's page
 * @param <E> the journal's entries
 */
record JournaledPages<E extends JournalEntry>(
        String title, ObjectKind kind, String description, Function<Operator, JournaledOperations<E>> operations) {

    Routes.Section addSectionTo(Routes routes) {
        return routes.section(title, list().path(), this::showList)
                .objects(kind, this::page)
                .action(kind.word() + "-accept-loss", this::askToAcceptLoss)
                .action(kind.word() + "-enable-journal", this::askToEnableJournal)
                .action(kind.word() + "-disable-journal", this::askToDisableJournal);
    }

    Link list() {
        return Link.to(Ascii.toLowerCase(title));
    }

    Link page(String name) {
        return Link.to(kind.word()).with("name", name);
    }

    /** Returns the address of another of an object's pages, or of an action on it. */
    Link page(String name, String part) {
        return Link.to(kind.word() + "-" + part).with("name", name);
    }

    /** Starts the page of an object. */
    View view(Visit visit) {
        String name = visit.required("name");
        return View.titled(name).under(title, list()).add(lossNotice(visit, name));
    }

    /** Starts the page of something in an object, such as an account. */
    View viewOfPart(Visit visit, String partName) {
        String name = visit.required("name");
        return View.titled(partName)
                .under(title, list())
                .under(name, page(name))
                .add(lossNotice(visit, name));
    }

    private View showList(Visit visit) {
        Listing<Condition> all = of(visit).list(visit.listingQuery());
        Table<Condition> table = Table.of(all.items(), Condition::name)
                .column("Name", found -> link(page(found.name()), found.name()))
                .column(
                        "State",
                        found -> found.isRolledBack()
                                ? badge(Tone.BAD, "rolled back: refuses writes")
                                : badge(Tone.GOOD, "takes writes"))
                .column(
                        "Journal",
                        found -> found.journal()
                                .<DomContent>map(journal -> text(size(journal)))
                                .orElse(muted("off")))
                .whenEmpty(
                        all.isComplete()
                                ? "No " + kind.word() + (visit.optional("q").isPresent() ? " has such a name" : " yet")
                                : "None so far",
                        "One is listed from its first write on.");
        return View.titled(title).describedAs(description).add(visit.nameFilter(), table.render(), visit.pager(all));
    }

    private DomContent lossNotice(Visit visit, String name) {
        if (!of(visit).condition(name).isRolledBack()) {
            return NOTHING;
        }
        return notice(
                Tone.BAD,
                "This " + kind.word() + " was rolled back, and refuses all writes",
                twoLines(
                        text(
                                "The server has lost writes that it had acknowledged, as after a restart from an old snapshot. What"
                                        + " you see here may already have been " + spent()
                                        + ". Compare it with your own records, accept"
                                        + " the loss, and then correct what differs."),
                        visit.dangerButton("Accept the loss", page(name, "accept-loss"))));
    }

    /**
     * Returns the entries of the period in the page's address, newest first, or how to turn the journal on.
     *
     * @param row the account or item, or nothing for all
     */
    DomContent entries(Visit visit, Optional<String> row, Function<List<E>, Table<?>> table) {
        String name = visit.required("name");
        JournaledOperations<E> objects = of(visit);
        if (objects.condition(name).journal().isEmpty()) {
            return notice(
                    Tone.INFO,
                    "This " + kind.word() + " keeps no journal, so its past changes are not recorded",
                    twoLines(
                            text(
                                    "A journal records every change from when it is turned on, by journal().enable(capacity) in the"
                                            + " application or by " + objects.commandToEnable() + "."),
                            visit.button("Turn the journal on", page(name, "enable-journal"))));
        }
        Period period = Period.parse(visit.optional("since"), visit.optional("until"), Instant.now());
        Statement<E> statement = objects.statement(name, row, period, visit.cursor(), Visit.PAGE_SIZE);
        Table<?> rows = table.apply(statement.entries());
        if (statement.next().isPresent()) {
            rows.whenEmpty("Nothing found so far", "The next page goes on looking.");
        } else {
            rows.whenEmpty(period.equals(Period.ALWAYS) ? "No entries" : "No entries in this period", "");
        }
        return each(
                periodFilter(visit),
                rows.render(),
                reach(objects.journalStart(name), statement),
                visit.pager(statement.next()));
    }

    /** Returns the journal's size, with the buttons that change it. */
    DomContent journalTools(Visit visit) {
        String name = visit.required("name");
        return of(visit)
                .condition(name)
                .journal()
                .map(journal -> inline(
                        muted("The journal has " + size(journal) + "."),
                        visit.button("Change capacity", page(name, "enable-journal")),
                        visit.dangerButton("Turn off", page(name, "disable-journal"))))
                .orElse(NOTHING);
    }

    private static DomContent periodFilter(Visit visit) {
        Link always = visit.here().without("after").without("since").without("until");
        return each(
                visit.filter(
                        "Show",
                        Field.text("since", "From (UTC)", "2026-03-01 14:30"),
                        Field.text("until", "To (UTC)", "now")),
                inline(
                        link(always.with("since", "1h"), "Last hour"),
                        muted("·"),
                        link(always.with("since", "today"), "Today"),
                        muted("·"),
                        link(always.with("since", "yesterday").with("until", "yesterday"), "Yesterday"),
                        muted("·"),
                        link(always, "Any time")));
    }

    /** Below the last page, says how far back the journal goes, so that no gap passes for a quiet time. */
    private static DomContent reach(Optional<Instant> start, Statement<?> statement) {
        if (start.isEmpty() || statement.next().isPresent()) {
            return NOTHING;
        }
        String since = EntryParts.exact(start.get()) + " UTC";
        return statement.isCutShort()
                ? notice(
                        Tone.WARNING,
                        "Older entries have been dropped",
                        text("The journal is full, and goes back only to " + since + "."))
                : inline(muted("The journal goes back to " + since + "."));
    }

    private static String size(Journal.Status journal) {
        return Formats.number(journal.size()) + " of at most " + Formats.number(journal.capacity()) + " entries";
    }

    private Change askToAcceptLoss(Visit visit) {
        String name = visit.required("name");
        return Change.of("Accept the loss in " + kind.named(name) + "?", "Accept the loss", () -> {
                    of(visit).acceptLoss(name);
                    return "The " + kind.named(name) + " takes writes again";
                })
                .explainedBy("Writes go on from what the server has now. The lost ones stay lost, so what was "
                        + spent() + " in them can be " + spent() + " again until you correct it.")
                .destructive();
    }

    private Change askToEnableJournal(Visit visit) {
        String name = visit.required("name");
        Optional<Journal.Status> present = of(visit).condition(name).journal();
        return Change.of("Keep a journal of " + kind.named(name) + "?", "Keep the journal", () -> {
                    long capacity = visit.requiredNumber("capacity");
                    of(visit).enableJournal(name, capacity);
                    return "The journal of " + kind.named(name) + " keeps the newest "
                            + Formats.count(capacity, "change");
                })
                .explainedBy(
                        present.isPresent()
                                ? "A lower capacity drops the oldest entries for good."
                                : "An entry takes about 200 bytes. From then on, clients of version 0.1 fail on this "
                                        + kind.word() + " for good.")
                .asking(Field.text("capacity", "Entries to keep", "100000")
                        .withInitial(present.map(journal -> Long.toString(journal.capacity()))
                                .orElse("100000")));
    }

    private Change askToDisableJournal(Visit visit) {
        String name = visit.required("name");
        return Change.of("Delete the journal of " + kind.named(name) + "?", "Delete the journal", () -> {
                    of(visit).disableJournal(name);
                    return "Deleted the journal of " + kind.named(name);
                })
                .explainedBy("Its entries are lost, and a program that copies them has to start again.")
                .destructive();
    }

    private String spent() {
        return kind == ObjectKind.LEDGER ? "spent" : "sold";
    }

    private JournaledOperations<E> of(Visit visit) {
        return operations.apply(visit.operator());
    }
}
