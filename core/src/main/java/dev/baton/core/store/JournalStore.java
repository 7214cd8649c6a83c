package dev.baton.core.store;

import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The journal of one ledger or inventory on the server. {@link Journal} says what each operation does.
 *
 * @param <E> its entries
 */
public interface JournalStore<E> {
    /** What one step of turning a journal on has found. */
    record Step(boolean wasOn, boolean hasMoreToDo) {}

    /**
     * What a read has found.
     *
     * @param isOverdue whether a hold or reservation should have lapsed, so that its entry is yet to come
     * @param <T> the answer
     */
    record Reading<T>(T answer, boolean isOverdue) {}

    /** Sets the capacity, and writes some of the opening entries or drops some of the entries that no longer fit. */
    CompletableFuture<Step> enable(long capacity);

    /** Takes that work further, for the journal as it is now. Its answer is whether there is more to do. */
    CompletableFuture<Boolean> takeFurtherStep();

    CompletableFuture<Boolean> disable();

    CompletableFuture<Optional<Journal.Status>> status();

    CompletableFuture<Reading<Journal.Page<E>>> read(JournalCursor after, int max);

    /** The first page has no cursor. With no name, it has the entries of all accounts or items. */
    CompletableFuture<Reading<Journal.Statement<E>>> statement(
            @Nullable String name, @Nullable JournalCursor before, int max);

    CompletableFuture<Optional<JournalCursor>> firstSince(Instant time);
}
