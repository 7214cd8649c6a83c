package dev.baton.core.store.redis;

import com.google.common.base.Splitter;
import dev.baton.counter.JournalCursor;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * An entry of a journal as {@code journal/include/entry} stores it. Each family makes its own kind of entry from this.
 *
 * @param kind {@link #OPENING}, or a word of the family's
 */
record JournalRecord(JournalCursor cursor, String kind, String id, String detail, List<Change> changes) {
    /** The kind of the entry that brings a row into a journal which is younger than it. */
    static final String OPENING = "opening";

    private static final Splitter COLUMNS = Splitter.on(' ').omitEmptyStrings();

    /** The columns of one row, such as an account, before and after the change. They are empty where there is no row. */
    record Change(String name, List<Long> before, List<Long> after) {
        /** Returns a column after the change, which is 0 if it is missing. */
        long after(int column) {
            return valueIn(after, column);
        }

        /** Returns what the change has added to a column. */
        long difference(int column) {
            return valueIn(after, column) - valueIn(before, column);
        }

        private static long valueIn(List<Long> row, int column) {
            return column < row.size() ? row.get(column) : 0;
        }
    }

    static JournalRecord parse(long number, byte[] stored) {
        ByteBuffer texts = ByteBuffer.wrap(stored);
        Instant time = Instant.EPOCH.plus(Long.parseLong(Texts.text(texts)), ChronoUnit.MICROS);
        String kind = Texts.text(texts);
        String id = Texts.text(texts);
        String detail = Texts.text(texts);
        List<Change> changes = new ArrayList<>();
        while (texts.hasRemaining()) {
            String name = Texts.text(texts);
            // The number of the row's previous entry, which only the server follows.
            Texts.text(texts);
            changes.add(new Change(name, columns(Texts.text(texts)), columns(Texts.text(texts))));
        }
        return new JournalRecord(JournalCursor.of(number, time), kind, id, detail, List.copyOf(changes));
    }

    /** Reads a row, which is numbers with spaces between them. */
    static List<Long> columns(String row) {
        return COLUMNS.splitToStream(row).map(Long::valueOf).toList();
    }
}
