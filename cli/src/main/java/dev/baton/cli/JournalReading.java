package dev.baton.cli;

import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import dev.baton.counter.JournalGapException;
import dev.baton.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

    /** A journal that is off or has a gap is an answer to the operator, and no fault of the server. */
    private static <T> T refusingGaps(Supplier<T> read) {
        try {
            return read.get();
        } catch (IllegalStateException | JournalGapException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        }
    }

    /** All entries, oldest first. */
    static final class FromCursor extends JournalReading {
        @Option(
                names = "--after",
                paramLabel = "CURSOR",
                description =
                        "An entry's cursor; start, which fails if any entry has been dropped; or oldest, the default.")
        String after = JournalCursor.OLDEST_KEPT.toString();

        <E extends JournalEntry> Stream<E> entries(Journal<E> journal) {
            return refusingGaps(() -> {
                List<E> entries = new ArrayList<>();
                Journal.Page<E> page = journal.read(JournalCursor.parse(after), nextPageSize(entries));
                entries.addAll(page.entries());
                while (page.hasMore() && entries.size() < max) {
                    page = journal.read(page.next(), nextPageSize(entries));
                    entries.addAll(page.entries());
                }
                if (page.hasMore()) {
                    System.err.println("There is more. Go on with --after " + page.next());
                }
                return entries.stream();
            });
        }
    }

    /** The entries of one account or item, newest first. */
    static final class Newest extends JournalReading {
        <E extends JournalEntry> Stream<E> entries(Journal<E> journal, String name) {
            return refusingGaps(() -> {
                List<E> entries = new ArrayList<>();
                Journal.Statement<E> page = journal.statement(name, nextPageSize(entries));
                entries.addAll(page.entries());
                while (page.older().isPresent() && entries.size() < max) {
                    page = journal.statement(name, page.older().get(), nextPageSize(entries));
                    entries.addAll(page.entries());
                }
                if (page.older().isPresent()) {
                    System.err.println("There are older entries. Raise --max to see them");
                } else if (page.isCutShort()) {
                    System.err.println("The journal has dropped the older entries");
                }
                return entries.stream();
            });
        }
    }
}
