package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.tabs;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.operator.Operator;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Account;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** The pages of one ledger: its accounts, its holds and its journal. */
final class LedgerPages {
    static final JournaledPages<LedgerEntry> SHARED = new JournaledPages<>(
            "Ledgers",
            ObjectKind.LEDGER,
            "Accounts with exact balances, with their holds and statements.",
            Operator::ledgers);

    private LedgerPages() {}

    static Link account(String name, String account) {
        return Link.to("account").with("name", name).with("account", account);
    }

    static Link movement(String name, String id) {
        return Link.to("movement").with("name", name).with("id", id);
    }

    static View accounts(Visit visit) {
        String name = visit.required("name");
        Optional<String> search = visit.optional("q");
        Page<Account> accounts =
                visit.operator().ledgers().accounts(name, search.orElse(""), visit.cursor(), Visit.PAGE_SIZE);
        Table<Account> table = Table.of(accounts.items(), Account::name)
                .column("Account", account -> link(account(name, account.name()), account.name()))
                .number("Balance", Account::balance)
                .number("Held", Account::held)
                .number("Available", Account::available)
                .number("Floor", Account::floor);
        View view = view(visit)
                .add(inline(
                        visit.filter("Search", Field.text("q", "Account contains", "")),
                        visit.filter(
                                Link.to("movement").with("name", name),
                                "Find movement",
                                Field.text("id", "Movement or hold id", ""))));
        return EntryParts.addResults(
                view,
                visit,
                accounts,
                table,
                search.isPresent() ? "No account has such a name" : "No accounts",
                "An account is listed from when it is opened until it is closed.");
    }

    static View holds(Visit visit) {
        return addHolds(
                view(visit).add(visit.filter("Filter", Field.text("account", "Payer or receiver is", ""))), visit);
    }

    /** Adds the open holds of the account that the page's address names, or all. */
    static View addHolds(View view, Visit visit) {
        String name = visit.required("name");
        Page<Movement> holds =
                visit.operator().ledgers().holds(name, visit.optional("account"), visit.cursor(), Visit.PAGE_SIZE);
        Table<Movement> table = Table.of(holds.items(), Movement::id)
                .column("Hold", hold -> link(movement(name, hold.id()), hold.id()))
                .column("From", hold -> party(name, hold.legs().get(0).payer()))
                .column("To", hold -> party(name, hold.legs().get(0).receiver()))
                .number("Amount", hold -> hold.legs().get(0).amount())
                .column("Lapses", hold -> hold.time().map(Formats::when).orElse(NOTHING))
                .actions(hold -> MovementPage.releaseButton(visit, name, hold.id()));
        return EntryParts.addResults(
                view,
                visit,
                holds,
                table,
                "No open holds",
                "One is listed until it is captured, is released or lapses.");
    }

    static View journal(Visit visit) {
        String name = visit.required("name");
        return view(visit)
                .add(
                        SHARED.entries(
                                visit,
                                Optional.empty(),
                                entries -> entryTable(name, entries)
                                        .column(
                                                "Accounts",
                                                entry -> EntryParts.listed(entry.changes().stream()
                                                        .map(change -> changeOf(name, change))))),
                        SHARED.journalTools(visit));
    }

    private static DomContent changeOf(String name, LedgerEntry.Change change) {
        String amount = change.balanceChange() == 0 && change.heldChange() != 0
                ? EntryParts.signed(change.heldChange()) + " held"
                : EntryParts.signed(change.balanceChange());
        return each(party(name, Optional.of(change.account().name())), text(" " + amount));
    }

    /** Starts a table of entries, with when each happened and what it was. */
    static Table<LedgerEntry> entryTable(String name, List<LedgerEntry> entries) {
        return Table.of(entries, entry -> entry.cursor().toString())
                .column("Time (UTC)", EntryParts::time)
                .column(
                        "What",
                        entry -> twoLines(
                                text(whatHappened(entry)),
                                entry.id()
                                        .map(id -> link(movement(name, id), id))
                                        .orElse(NOTHING)));
    }

    private static String whatHappened(LedgerEntry entry) {
        if (entry.kind() != LedgerEntry.Kind.MOVED) {
            return EntryParts.words(entry.kind());
        } else if (entry.legs().size() > 1) {
            return "movement with " + entry.legs().size() + " legs";
        }
        Leg leg = entry.legs().get(0);
        if (leg.payer().isEmpty()) {
            return "deposit";
        }
        return leg.receiver().isEmpty() ? "withdrawal" : "transfer";
    }

    /** Returns a leg's payer or receiver. A deposit and a withdrawal have only one of them. */
    static DomContent party(String name, Optional<String> account) {
        return account.map(given -> link(account(name, given), given)).orElse(muted("outside"));
    }

    private static View view(Visit visit) {
        String name = visit.required("name");
        return SHARED.view(visit)
                .add(tabs(List.of(
                        EntryParts.tab(visit, "Accounts", SHARED.page(name)),
                        EntryParts.tab(visit, "Holds", SHARED.page(name, "holds")),
                        EntryParts.tab(visit, "Journal", SHARED.page(name, "journal")))));
    }
}
