package dev.baton.counter;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The changes of a {@link Ledger} or an {@link Inventory}, in the order in which they took effect. It is off until it is
 * {@linkplain #enable enabled}. From then on the server appends an entry in the same atomic step as each change,
 * whichever client makes that, and drops the oldest entries to stay within its capacity.
 *
 * <p>Reading a journal that is off throws {@link IllegalStateException}, unless the read names an entry's cursor.
 * That is a {@link JournalGapException}.
 *
 * @param <E> its entries
 */
public interface Journal<E extends JournalEntry> {
    /** A journal at one moment. */
    interface Status {
        /** Returns how many entries it keeps at most. */
        long capacity();

        /** Returns how many entries it has. */
        long size();

        /** Returns whether some accounts or items have yet to get their opening entry. */
        boolean isOpening();

        /** Returns the cursor from which {@link Journal#read} gives only what has changed since this moment. */
        JournalCursor end();
    }

    /**
     * Entries that follow each other without a gap, oldest first.
     *
     * @param <E> the entries
     */
    interface Page<E> {
        /** Returns the entries. There may be fewer than were asked for, or none, even if there are more to read. */
        List<E> entries();

        /** Returns the cursor from which to read on, now or later. Store it together with your copy of the entries. */
        JournalCursor next();

        /** Returns whether there is more to read at once. */
        boolean hasMore();
    }

    /**
     * The entries of one account or item, or of all, newest first.
     *
     * @param <E> the entries
     */
    interface Statement<E> {
        /** Returns the entries. */
        List<E> entries();

        /** Returns the cursor that leads to the next page, if the journal has older entries for it. */
        Optional<JournalCursor> older();

        /** Returns whether this is the last page only because the journal has dropped the entries before it. */
        boolean isCutShort();
    }

    /**
     * Turns the journal on for every client, or changes its capacity. Returns whether it was off.
     *
     * <p>A new journal gets an opening entry for each account or item. These are written about 200 at a time while other
     * calls go on, and this returns when all are there. Each step has its own call timeout. After a failure the journal
     * may be on, and then misses no change. Calling this again, or reading the journal, finishes the opening.
     * If another call changes the capacity or turns the journal off meanwhile, that stands.
     *
     * <p>Clients of version 0.1 fail on the ledger or inventory from then on, also after {@link #disable}.
     *
     * @param capacity how many entries to keep, from 1 to 1,000,000,000
     * @throws IllegalArgumentException if a new journal would be too small for its opening entries. It then stays off
     */
    boolean enable(long capacity);

    /** Turns the journal off for every client, and deletes its entries. Returns whether it was on. */
    boolean disable();

    /** Returns how the journal stands, if it is on. */
    Optional<Status> status();

    /**
     * Returns up to {@code max} entries, which is 1 to 250, that follow a cursor.
     *
     * @throws JournalGapException if the journal no longer has them all, or does not have the cursor's own entry. That
     *     includes a journal which has been turned off since it gave the cursor
     */
    Page<E> read(JournalCursor after, int max);

    /** Returns the newest entries, up to {@code max}, which is 1 to 250, that name an account or item. */
    Statement<E> statement(String name, int max);

    /**
     * Returns the next page of a statement: the entries that are older than one of its own.
     *
     * @throws JournalGapException if the server has lost the cursor's entry, or the journal has been turned off since
     * @throws IllegalArgumentException if the cursor's entry does not name the account or item
     */
    Statement<E> statement(String name, JournalCursor before, int max);

    /** Returns the newest entries of all accounts or items, up to {@code max}, which is 1 to 250. */
    Statement<E> newest(int max);

    /**
     * Returns the newest entries that are older than a cursor's.
     *
     * @throws JournalGapException if the server has lost the cursor's entry, or the journal has been turned off since
     */
    Statement<E> newest(JournalCursor before, int max);

    /**
     * Returns the cursor of the oldest entry that was appended at or after a time, if the journal has one. It takes one short
     * call, however long the journal is. Where the server's clock was set back across that time, it may be either such entry.
     */
    Optional<JournalCursor> firstSince(Instant time);

    /** Returns the asynchronous form. */
    Async<E> async();

    /**
     * The operations of a {@link Journal}, without blocking.
     *
     * @param <E> its entries
     */
    interface Async<E extends JournalEntry> {
        /** As {@link Journal#enable}. */
        CompletableFuture<Boolean> enable(long capacity);

        /** As {@link Journal#disable}. */
        CompletableFuture<Boolean> disable();

        /** As {@link Journal#status}. */
        CompletableFuture<Optional<Status>> status();

        /** As {@link Journal#read}. */
        CompletableFuture<Page<E>> read(JournalCursor after, int max);

        /** As {@link Journal#statement(String, int)}. */
        CompletableFuture<Statement<E>> statement(String name, int max);

        /** As {@link Journal#statement(String, JournalCursor, int)}. */
        CompletableFuture<Statement<E>> statement(String name, JournalCursor before, int max);

        /** As {@link Journal#newest(int)}. */
        CompletableFuture<Statement<E>> newest(int max);

        /** As {@link Journal#newest(JournalCursor, int)}. */
        CompletableFuture<Statement<E>> newest(JournalCursor before, int max);

        /** As {@link Journal#firstSince}. */
        CompletableFuture<Optional<JournalCursor>> firstSince(Instant time);
    }
}
