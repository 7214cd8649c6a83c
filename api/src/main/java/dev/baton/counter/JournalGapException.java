package dev.baton.counter;

import dev.baton.BatonException;

/** A {@link Journal} cannot go on from a cursor, so a copy that was made from it no longer matches the server. */
public final class JournalGapException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Why the journal cannot go on. */
    public enum Reason {
        /** The reader fell behind: the journal has dropped entries that follow the cursor. */
        TRIMMED,
        /**
         * The reader is ahead: the journal does not have the cursor's entry. The server has lost writes, or the journal
         * was turned off since, or the cursor is another journal's.
         */
        ROLLED_BACK
    }

    private final Reason reason;

    /** Creates one with this reason and message. */
    public JournalGapException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Returns why the journal cannot go on. */
    public Reason reason() {
        return reason;
    }
}
