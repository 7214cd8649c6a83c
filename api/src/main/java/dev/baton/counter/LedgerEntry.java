package dev.baton.counter;

import java.util.List;
import java.util.Optional;

/** One change in a {@link Ledger}'s journal. */
public interface LedgerEntry extends JournalEntry {
    /** What happened. */
    enum Kind {
        /** An account that is older than the journal entered it, with all that it had then as its change. */
        OPENING_BALANCE,
        /** An account was opened. */
        ACCOUNT_OPENED,
        /** An account was closed. */
        ACCOUNT_CLOSED,
        /** A deposit, a withdrawal, a transfer or a movement with several legs took effect. */
        MOVED,
        /** A hold was placed. */
        HELD,
        /** A hold was captured, and any rest of it released. */
        CAPTURED,
        /** A hold was released. */
        RELEASED,
        /** A hold lapsed. The entry is appended by the first call on the ledger that finds it overdue. */
        LAPSED
    }

    /** What an entry did to one account. An account's changes add up to its balance, and to what is held of it. */
    interface Change {
        /** Returns the account as the entry left it. One that was closed has only zeros. */
        Account account();

        /** Returns what was added to its balance, which is negative if it paid. */
        long balanceChange();

        /** Returns what was added to the part that is held. */
        long heldChange();
    }

    /** Returns what happened. */
    Kind kind();

    /** Returns the id of the movement or hold, if there is one. */
    Optional<String> id();

    /** Returns the legs of the movement or hold. That of a capture has the amount that moved. */
    List<Leg> legs();

    /** Returns one change for each account that took part, however many legs name it. */
    List<Change> changes();

    /** Returns an account's change, if it took part. In its statement it always did. */
    default Optional<Change> change(String account) {
        return changes().stream()
                .filter(change -> change.account().name().equals(account))
                .findFirst();
    }
}
