package dev.baton.cli;

import static dev.baton.cli.Output.row;
import static java.util.stream.Collectors.toMap;

import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Account;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.internal.Checks;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Reads ledgers, turns their journals on and off, and lets one go on after a loss. */
@Command(
        name = "ledgers",
        description = "Shows accounts, holds, movements and journals.",
        footer = {
            "",
            "Examples:",
            "  baton ledgers show bank alice",
            "  baton ledgers holds bank",
            "  baton ledgers statement bank alice --max 20",
            "  baton ledgers journal bank --after start --json > bank.json",
            "  baton ledgers accept-loss bank"
        })
final class LedgersCommand extends OperatorCommand {
    @Command(description = "Lists the accounts of every ledger.")
    void list() {
        print(session -> session.catalog.names(ObjectKind.LEDGER).stream().flatMap(name -> {
            Ledger ledger = session.baton.ledger(name);
            return Pages.all(ledger.accounts(Checks.MOST_ITEMS), cursor -> ledger.accounts(cursor, Checks.MOST_ITEMS))
                    .collect(toMap(Account::name, account -> account, (earlier, later) -> later, TreeMap::new))
                    .values()
                    .stream()
                    .map(account -> accountRow(name, account));
        }));
    }

    @Command(description = "Shows an account's balance, and what is held of it.")
    void show(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ACCOUNT") String account) {
        print(session -> Stream.of(session.baton
                .ledger(name)
                .account(account)
                .map(found -> accountRow(name, found))
                .orElseThrow(() -> new Refusal("Ledger \"" + name + "\" has no account \"" + account + "\""))));
    }

    @Command(description = "Lists a ledger's open holds, the next to lapse first.")
    void holds(@Parameters(paramLabel = "NAME") String name) {
        print(session -> {
            Ledger ledger = session.baton.ledger(name);
            return Pages.all(ledger.holds(Checks.MOST_ITEMS), cursor -> ledger.holds(cursor, Checks.MOST_ITEMS))
                    .flatMap(LedgersCommand::legRows);
        });
    }

    @Command(description = "Shows the legs of the movement or hold that has an id.")
    void movement(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        print(session -> legRows(session.baton
                .ledger(name)
                .movement(id)
                .orElseThrow(() -> new Refusal("Ledger \"" + name + "\" remembers no movement \"" + id + "\""))));
    }

    @Command(description = "Shows a ledger's journal, oldest first, with a row for each account that an entry changes.")
    void journal(@Parameters(paramLabel = "NAME") String name, @Mixin JournalReading.FromCursor reading) {
        print(session -> reading.entries(session.baton.ledger(name).journal())
                .flatMap(entry -> entry.changes().stream().map(change -> changeRow(entry, change))));
    }

    @Command(description = "Shows an account's entries in the journal, newest first.")
    void statement(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ACCOUNT") String account,
            @Mixin JournalReading.Newest reading) {
        print(session -> reading.entries(session.baton.ledger(name).journal(), account)
                .map(entry -> changeRow(entry, entry.change(account).orElseThrow())));
    }

    @Command(name = "enable-journal", description = "Turns a ledger's journal on, or changes its capacity.")
    void enableJournal(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "CAPACITY") long capacity,
            @Mixin Consent consent) {
        JournalSwitch journal = new JournalSwitch("ledger", name);
        consent.require(journal.askToEnable(capacity));
        print(session -> journal.enable(session.baton.ledger(name).journal(), capacity));
    }

    @Command(name = "disable-journal", description = "Turns a ledger's journal off, and deletes its entries.")
    void disableJournal(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        JournalSwitch journal = new JournalSwitch("ledger", name);
        consent.require(journal.askToDisable());
        print(session -> journal.disable(session.baton.ledger(name).journal()));
    }

    @Command(name = "accept-loss", description = "Lets a ledger that the server has rolled back take writes again.")
    void acceptLoss(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        consent.require(
                "Go on from the balances that ledger \"" + name + "\" has now, though some may have been spent?");
        print(session -> {
            if (!session.baton.ledger(name).acceptLoss()) {
                throw new Refusal("Ledger \"" + name + "\" was not refusing writes. Check the name and --prefix");
            }
            return Stream.of(row("accepted", true));
        });
    }

    private static Map<String, Object> accountRow(String ledger, Account account) {
        Map<String, Object> row = row("name", ledger, "account", account.name(), "balance", account.balance());
        row.putAll(row("held", account.held(), "available", account.available(), "floor", account.floor()));
        return row;
    }

    private static Stream<Map<String, Object>> legRows(Movement movement) {
        return movement.legs().stream().map(leg -> legRow(movement, leg));
    }

    private static Map<String, Object> legRow(Movement movement, Leg leg) {
        Map<String, Object> row = row("id", movement.id(), "state", movement.state());
        row.putAll(
                row("payer", leg.payer().orElse(""), "receiver", leg.receiver().orElse(""), "amount", leg.amount()));
        row.putAll(row(
                "captured",
                movement.captured(),
                "time",
                movement.time().map(Instant::toString).orElse("")));
        return row;
    }

    private static Map<String, Object> changeRow(LedgerEntry entry, LedgerEntry.Change change) {
        Account account = change.account();
        Map<String, Object> row = row("cursor", entry.cursor().toString(), "time", entry.time(), "kind", entry.kind());
        row.putAll(row("id", entry.id().orElse(""), "account", account.name(), "change", change.balanceChange()));
        row.putAll(row("balance", account.balance(), "held", account.held()));
        return row;
    }
}
