package dev.baton.cli;

import static dev.baton.cli.Output.row;
import static java.util.stream.Collectors.toMap;

import dev.baton.console.operator.stock.LedgerOperations;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Account;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.internal.Checks;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads ledgers, turns their journals on and off, and lets one go on after a loss. */
@Command(
        name = "ledgers",
        description = "Shows accounts, holds, movements and journals.",
        footer = {
            "",
            "Examples:",
            "  baton ledgers show bank alice",
            "  baton ledgers holds bank --account alice",
            "  baton ledgers statement bank alice --since yesterday --until yesterday",
            "  baton ledgers journal bank --after start --json > bank.json",
            "  baton ledgers accept-loss bank"
        })
final class LedgersCommand extends JournaledCommand {
    LedgersCommand() {
        super(ObjectKind.LEDGER);
    }

    @Override
    LedgerOperations operations(Session session) {
        return session.operator.ledgers();
    }

    @Command(description = "Lists the accounts of a ledger, or of all.")
    void list(@Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String given, @Mixin NameSearch search) {
        print(session -> names(session, given).flatMap(name -> {
            warnOfLoss(session, name);
            return Pages.<Account>all(
                            cursor -> operations(session).accounts(name, search.text, cursor, Checks.MOST_ITEMS))
                    .collect(toMap(Account::name, account -> account, (earlier, later) -> later, TreeMap::new))
                    .values()
                    .stream()
                    .map(account -> accountRow(name, account));
        }));
    }

    @Command(description = "Shows an account's balance, and what is held of it.")
    void show(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ACCOUNT") String account) {
        print(session -> {
            warnOfLoss(session, name);
            return Stream.of(accountRow(name, operations(session).account(name, account)));
        });
    }

    @Command(description = "Lists a ledger's open holds, the next to lapse first.")
    void holds(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--account", description = "Only those that this account pays or receives.") @Nullable
                    String account) {
        print(session -> Pages.<Movement>all(cursor ->
                        operations(session).holds(name, Optional.ofNullable(account), cursor, Checks.MOST_ITEMS))
                .flatMap(LedgersCommand::legRows));
    }

    @Command(description = "Shows the legs of the movement or hold that has an id.")
    void movement(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        print(session -> legRows(operations(session).movement(name, id)));
    }

    @Command(description = "Ends a hold and moves nothing.")
    void release(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "HOLD") String id,
            @Mixin Consent consent) {
        consent.require("Release hold \"" + id + "\", so that it can no longer be captured?");
        print(session ->
                Stream.of(row("outcome", operations(session).releaseHold(name, id) ? "applied" : "duplicate")));
    }

    @Command(description = "Shows a ledger's journal, oldest first, with a row for each account that an entry changes.")
    void journal(@Parameters(paramLabel = "NAME") String name, @Mixin JournalReading.FromCursor reading) {
        print(session -> reading.entries(operations(session), name).flatMap(entry -> changeRows(entry, null)));
    }

    @Command(description = "Shows the journal's entries for an account, or for all, newest first.")
    void statement(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "ACCOUNT", arity = "0..1") @Nullable String account,
            @Mixin JournalReading.Newest reading) {
        print(session ->
                reading.entries(operations(session), name, account).flatMap(entry -> changeRows(entry, account)));
    }

    private static Stream<Map<String, Object>> changeRows(LedgerEntry entry, @Nullable String account) {
        return (account == null ? entry.changes().stream() : entry.change(account).stream())
                .map(change -> changeRow(entry, change));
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
