package dev.baton.cli;

import dev.baton.console.operator.stock.JournaledOperations;
import dev.baton.console.operator.stock.Period;
import dev.baton.console.operator.stock.Statement;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import dev.baton.internal.Checks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that show the journal of a ledger or an inventory, and the reading that they ask for. */
abstract class JournalReading {
    /** Everything is printed at once, so it must fit in memory. */
    private static final int MOST_ENTRIES = 1_000_000;

    @Option(names = "--max", paramLabel = "N", description = "The most entries to show. Default: 1000.")
    int max = 1000;

    /** Returns how many entries to ask for, when so many have been read. */
    final int nextPageSize(List<?> read) {
        return (int) Math.min(Checks.MOST_ITEMS, Checks.count("--max", max, MOST_ENTRIES) - read.size());
    }

    /** All entries, oldest first. */
    static final class FromCursor extends JournalReading {
        @Option(
                names = "--after",
                paramLabel = "CURSOR",
                description =
                        "An entry's cursor; start, which fails if any entry has been dropped; or oldest, the default.")
        String after = JournalCursor.OLDEST_KEPT.toString();

        <E extends JournalEntry> Stream<E> entries(JournaledOperations<E> objects, String name) {
            List<E> entries = new ArrayList<>();
            JournalCursor cursor = JournalCursor.parse(after);
            Journal.Page<E> page;
            do {
                page = objects.entriesAfter(name, cursor, nextPageSize(entries));
                entries.addAll(page.entries());
                cursor = page.next();
            } while (page.hasMore() && entries.size() < max);
            if (page.hasMore()) {
                System.err.println("There is more. Go on with --after " + cursor);
            }
            return entries.stream();
        }
    }

    /** The entries of a period, newest first. */
    static final class Newest extends JournalReading {
        @Option(
                names = "--since",
                paramLabel = "TIME",
                description =
                        "From then on: today, yesterday, 2026-03-01, 2026-03-01T14:30, or how long ago, such as 2h. In UTC, unless a time has an offset.")
        @Nullable
        String since;

        @Option(names = "--until", paramLabel = "TIME", description = "Before then. A day counts whole.")
        @Nullable
        String until;

        @Option(names = "--after", paramLabel = "CURSOR", description = "Go on where an earlier run has ended.")
        @Nullable
        String after;

        /** @param row the account or item, or null for all */
        <E extends JournalEntry> Stream<E> entries(JournaledOperations<E> objects, String name, @Nullable String row) {
            Period period = Period.parse(Optional.ofNullable(since), Optional.ofNullable(until), Instant.now());
            List<E> entries = new ArrayList<>();
            Optional<String> cursor = Optional.ofNullable(after);
            Statement<E> page;
            do {
                page = objects.statement(name, Optional.ofNullable(row), period, cursor, nextPageSize(entries));
                entries.addAll(page.entries());
                cursor = page.next();
            } while (cursor.isPresent() && entries.size() < max);
            if (cursor.isPresent()) {
                System.err.println("There are older entries. Go on with --after " + cursor.get());
            } else if (page.isCutShort()) {
                System.err.println("The journal has dropped the older entries");
            } else if (entries.isEmpty()) {
                objects.journalStart(name).ifPresent(start -> System.err.println("The journal goes back to " + start));
            }
            return entries.stream();
        }
    }
}
