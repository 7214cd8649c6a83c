package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.Page;
import dev.baton.core.async.Futures;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.ListingStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.ListedState;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Lists a queue's messages and batches. Each operation first sweeps, since an expiry changes a message's state. */
record Listings<T>(OpenQueue queue, PayloadCodec<T> codec, Timing timing) {
    /** How many calls may look for the first message of a page. */
    private static final int MOST_EMPTY_CALLS = 40;

    CompletableFuture<Page<QueuedMessage<T>>> list(ListedState state, Optional<String> cursor, int max) {
        requireNonNull(state, "state");
        Checks.count("max", max, Checks.MOST_ITEMS);
        cursor.ifPresent(text -> store().checkCursor(state, text));
        TimeBudget budget = new TimeBudget(timing, queue);
        return new ExpirySweep(queue, timing)
                .thenRead(() -> Futures.map(findSome(state, cursor, max, budget, MOST_EMPTY_CALLS), this::view));
    }

    /** Its list has no cursor to say that it was cut by size, so this reads on until it has {@code max}, or all. */
    CompletableFuture<List<QueuedMessage<T>>> deadLetters(long skip, int max) {
        checkArgument(skip >= 0, "skip must be zero or more, but is %s", skip);
        Checks.count("max", max, Checks.MOST_ITEMS);
        return new ExpirySweep(queue, timing)
                .thenRead(() -> fill(new ArrayList<>(), max, store().listDeadAfter(skip, max)));
    }

    CompletableFuture<Page<BatchStatus>> sealedBatches(String after, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return new ExpirySweep(queue, timing)
                .thenRead(() -> queue.store().batches().listSealed(after, max));
    }

    Page<QueuedMessage<T>> view(Page<StoredMessage> page) {
        return page.map(stored -> new MessageView<>(queue, stored, codec));
    }

    /** An empty page is easily taken for an empty list, so this goes on past those while it has calls and time left. */
    private CompletableFuture<Page<StoredMessage>> findSome(
            ListedState state, Optional<String> cursor, int max, TimeBudget budget, int calls) {
        return Futures.then(store().list(state, cursor, max), listed -> {
            Page<StoredMessage> page = listed.page();
            boolean goesOn = page.items().isEmpty() && page.next().isPresent();
            return goesOn && calls > 1 && budget.leftForRepeats() > 0
                    ? findSome(state, page.next(), max, budget, calls - 1)
                    : completedFuture(page);
        });
    }

    private CompletableFuture<List<QueuedMessage<T>>> fill(
            List<QueuedMessage<T>> found, int max, CompletableFuture<ListingStore.Listed> read) {
        return Futures.then(read, listed -> {
            found.addAll(view(listed.page()).items());
            Optional<String> next = listed.page().next();
            return next.isPresent() && found.size() < max
                    ? fill(found, max, store().list(ListedState.DEAD, next, max - found.size()))
                    : completedFuture(List.copyOf(found));
        });
    }

    private ListingStore store() {
        return queue.store().listings();
    }
}
