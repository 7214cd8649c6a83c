package dev.baton.counter;

import java.time.Instant;

/** One change in a {@link Journal}. */
public interface JournalEntry {
    /** Returns this entry's place in its journal. */
    JournalCursor cursor();

    /** Returns this entry's number. The first is 1, and each is one more than the last. */
    default long number() {
        return cursor().number();
    }

    /** Returns when the server appended it, on the server's clock. */
    default Instant time() {
        return cursor().time();
    }
}
