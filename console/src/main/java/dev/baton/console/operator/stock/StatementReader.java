package dev.baton.console.operator.stock;

import com.google.common.base.Stopwatch;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads the entries of a period from a journal, newest first: those of one account or item, or all.
 *
 * <p>An account's entries are linked backwards from its newest, which is a long way from yesterday for a busy one. But a
 * busy account soon has an entry after any time. So this looks for one just after the period, and goes back from there. For
 * a quiet account it finds none, and the way back from the newest is short.
 *
 * @param row the account or item
 * @param isAboutRow whether an entry names it
 * @param <E> the entries
 */
record StatementReader<E extends JournalEntry>(
        Journal<E> journal, Optional<String> row, Predicate<E> isAboutRow, Period period) {

    Statement<E> page(Optional<String> after, int size) {
        Stopwatch watch = Stopwatch.createStarted();
        List<E> found = new ArrayList<>();
        Optional<JournalCursor> before = after.map(JournalCursor::parse).or(this::placeAfterPeriod);
        while (true) {
            Journal.Statement<E> step = read(before);
            for (E entry : step.entries()) {
                if (period.startsAfter(entry.time())) {
                    return new Statement<>(found, Optional.empty(), false);
                } else if (found.size() == size) {
                    return new Statement<>(
                            found, Optional.of(found.get(size - 1).cursor().toString()), false);
                } else if (!period.isOverAt(entry.time())) {
                    found.add(entry);
                }
            }
            before = step.older();
            if (before.isEmpty() || watch.elapsed().compareTo(Search.PATIENCE) > 0) {
                return new Statement<>(found, before.map(JournalCursor::toString), step.isCutShort());
            }
        }
    }

    private Journal.Statement<E> read(Optional<JournalCursor> before) {
        if (row.isEmpty()) {
            return before.isPresent() ? journal.newest(before.get(), Search.STEP) : journal.newest(Search.STEP);
        }
        return before.isPresent()
                ? journal.statement(row.get(), before.get(), Search.STEP)
                : journal.statement(row.get(), Search.STEP);
    }

    private Optional<JournalCursor> placeAfterPeriod() {
        Optional<JournalCursor> first = period.until().flatMap(journal::firstSince);
        if (first.isEmpty() || row.isEmpty()) {
            return first;
        }
        return journal.read(first.get(), Search.STEP).entries().stream()
                .filter(isAboutRow)
                .map(JournalEntry::cursor)
                .findFirst();
    }
}
