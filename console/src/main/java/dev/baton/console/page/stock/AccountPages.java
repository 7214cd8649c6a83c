package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.tabs;
import static j2html.TagCreator.text;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.counter.Account;
import dev.baton.counter.LedgerEntry;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The pages of one account: its statement, and its open holds. */
final class AccountPages {
    private AccountPages() {}

    static View statement(Visit visit) {
        String name = visit.required("name");
        String account = visit.required("account");
        Function<LedgerEntry, LedgerEntry.Change> own =
                entry -> entry.change(account).orElseThrow();
        return view(visit)
                .add(LedgerPages.SHARED.entries(
                        visit,
                        Optional.of(account),
                        entries -> LedgerPages.entryTable(name, entries)
                                .column("With", entry -> counterparts(name, account, entry))
                                .numeric(
                                        "Change",
                                        own.andThen(change -> change.balanceChange() == 0
                                                ? muted("0")
                                                : text(EntryParts.signed(change.balanceChange()))))
                                .numeric(
                                        "Balance",
                                        own.andThen(change -> text(
                                                Formats.number(change.account().balance()))))
                                .numeric(
                                        "Held",
                                        own.andThen(change -> EntryParts.afterChange(
                                                change.account().held(), change.heldChange())))));
    }

    static View holds(Visit visit) {
        return LedgerPages.addHolds(view(visit), visit);
    }

    /** Returns the other ends of the legs that the account is in. */
    private static DomContent counterparts(String name, String account, LedgerEntry entry) {
        Optional<String> own = Optional.of(account);
        return EntryParts.listed(entry.legs().stream()
                .filter(leg -> leg.payer().equals(own) || leg.receiver().equals(own))
                .map(leg -> leg.payer().equals(own) ? leg.receiver() : leg.payer())
                .distinct()
                .map(other -> LedgerPages.party(name, other)));
    }

    /** A closed account has no balance, and still has a statement. */
    private static View view(Visit visit) {
        String name = visit.required("name");
        String account = visit.required("account");
        DomContent figures = visit.operator()
                .ledgers()
                .findAccount(name, account)
                .map(AccountPages::figures)
                .orElse(notice(
                        Tone.NEUTRAL, "This account is not open", text("It has been closed, or was never opened.")));
        Link holds = Link.to("account-holds").with("name", name).with("account", account);
        return LedgerPages.SHARED
                .viewOfPart(visit, account)
                .add(
                        figures,
                        tabs(List.of(
                                EntryParts.tab(visit, "Statement", LedgerPages.account(name, account)),
                                EntryParts.tab(visit, "Open holds", holds))));
    }

    private static DomContent figures(Account account) {
        return Tile.row(
                Tile.of("Balance", account.balance()).withRemark("with what is held"),
                Tile.of("Held", account.held()).withRemark("by its open holds"),
                Tile.of("Available", account.available()).withRemark("may fall to " + Formats.number(account.floor())),
                Tile.of("Incoming", account.incoming()).withRemark("from others' open holds"));
    }
}
