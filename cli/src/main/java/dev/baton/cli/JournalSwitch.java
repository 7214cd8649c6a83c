package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.counter.Journal;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the commands that turn a journal on and off ask and print.
 *
 * @param kind "ledger" or "inventory"
 */
record JournalSwitch(String kind, String name) {
    String askToEnable(long capacity) {
        return "Keep the newest " + capacity + " changes of " + owner() + ", and shut version 0.1 out of it for good?";
    }

    Stream<Map<String, Object>> enable(Journal<?> journal, long capacity) {
        return Stream.of(row("was_off", journal.enable(capacity), "capacity", capacity));
    }

    String askToDisable() {
        return "Delete the journal of " + owner() + "?";
    }

    Stream<Map<String, Object>> disable(Journal<?> journal) {
        if (!journal.disable()) {
            throw new Refusal("The " + owner() + " has no journal. Check the name and --prefix");
        }
        return Stream.of(row("disabled", true));
    }

    private String owner() {
        return kind + " \"" + name + "\"";
    }
}
