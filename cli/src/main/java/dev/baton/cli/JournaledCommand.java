package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.stock.JournaledOperations;
import dev.baton.console.operator.stock.JournaledOperations.Condition;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Journal;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that inventories and ledgers have in common: how they stand, a loss, and turning the journal on and off. */
abstract class JournaledCommand extends OperatorCommand {
    private final ObjectKind kind;

    JournaledCommand(ObjectKind kind) {
        this.kind = kind;
    }

    abstract JournaledOperations<?> operations(Session session);

    /** Returns the name that was given, or else all. */
    final Stream<String> names(Session session, @Nullable String given) {
        return given == null ? session.operator.catalog().names(kind).stream() : Stream.of(given);
    }

    /** Says on standard error that what follows may have been spent or sold already, if that is so. */
    final void warnOfLoss(Session session, String name) {
        if (operations(session).condition(name).isRolledBack()) {
            System.err.println(Output.escape(
                    "The " + kind.named(name) + " was rolled back, and refuses writes until accept-loss"));
        }
    }

    @Command(description = "Lists them all, with whether each is rolled back and has a journal.")
    void status(@Mixin NameSearch search) {
        print(session -> Pages.allNamed(search.text, operations(session)::list).map(JournaledCommand::conditionRow));
    }

    @Command(name = "enable-journal", description = "Turns the journal on, or changes its capacity.")
    void enableJournal(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "CAPACITY") long capacity,
            @Mixin Consent consent) {
        consent.require("Keep the newest " + capacity + " changes of " + kind.named(name)
                + ", and shut version 0.1 out of it for good?");
        print(session ->
                Stream.of(row("was_off", operations(session).enableJournal(name, capacity), "capacity", capacity)));
    }

    @Command(name = "disable-journal", description = "Turns the journal off, and deletes its entries.")
    void disableJournal(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        consent.require("Delete the journal of " + kind.named(name) + "?");
        print(session -> {
            operations(session).disableJournal(name);
            return Stream.of(row("disabled", true));
        });
    }

    @Command(name = "accept-loss", description = "Lets one that the server has rolled back take writes again.")
    void acceptLoss(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        consent.require("Go on from what " + kind.named(name) + " has now, though some of it may have been "
                + (kind == ObjectKind.LEDGER ? "spent?" : "sold?"));
        print(session -> {
            operations(session).acceptLoss(name);
            return Stream.of(row("accepted", true));
        });
    }

    private static Map<String, Object> conditionRow(Condition condition) {
        Map<String, Object> row = row("name", condition.name(), "rolled_back", condition.isRolledBack());
        row.put("journal_entries", condition.journal().map(Journal.Status::size).orElse(0L));
        row.put(
                "journal_capacity",
                condition.journal().map(Journal.Status::capacity).orElse(0L));
        return row;
    }
}
