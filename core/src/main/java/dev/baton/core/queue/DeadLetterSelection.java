package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.ListingStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.ListedState;
import dev.baton.queue.QueuedMessage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * One pass through a queue's dead letters, which redrives or purges those that pass a filter. Each step reads a page,
 * filters it, and has the server deal with those that were chosen. The steps follow one another, so no field needs a lock.
 *
 * <p>The pass takes only what was dead when its first page was read. A letter that has been redriven and has died again
 * since the filter saw it is later than that, so the filter's verdict is never applied to another failure.
 */
final class DeadLetterSelection<T> {
    private final QueueOperations<T> operations;
    private final OpenQueue queue;
    private final DeadLetterStore.Action action;
    private final Predicate<? super QueuedMessage<T>> filter;

    private long diedBy;
    private Optional<String> cursor = Optional.empty();
    private long total;

    DeadLetterSelection(
            QueueOperations<T> operations, DeadLetterStore.Action action, Predicate<? super QueuedMessage<T>> filter) {
        this.operations = operations;
        this.action = action;
        this.filter = requireNonNull(filter, "filter");
        queue = operations.queue();
    }

    /** Runs the filter on the calling thread, and returns how many letters were dealt with. */
    long runHere() {
        Optional<Long> answer = Optional.empty();
        while (answer.isEmpty()) {
            answer = Blocking.join(clear(choose(Blocking.join(read()))));
        }
        return answer.get();
    }

    /** As {@link #runHere}, with the filter on the executor. */
    CompletableFuture<Long> runOnExecutor() {
        return Futures.until(() ->
                Futures.then(operations.returns().callbacks().async(read(), this::choose, unread -> {}), this::clear));
    }

    private CompletableFuture<List<StoredMessage>> read() {
        ListingStore listings = queue.store().listings();
        CompletableFuture<ListingStore.Listed> page = cursor.isPresent()
                ? listings.listDeadBy(diedBy, cursor.get(), DeadLetterStore.MOST_CHOSEN)
                : new ExpirySweep(queue, operations.timing())
                        .thenLoop(() -> listings.list(ListedState.DEAD, Optional.empty(), DeadLetterStore.MOST_CHOSEN));
        return Futures.map(PartialWrites.after(total, page), listed -> {
            if (cursor.isEmpty()) {
                diedBy = listed.readAt();
            }
            cursor = listed.page().next();
            return listed.page().items();
        });
    }

    private List<StoredMessage> choose(List<StoredMessage> page) {
        return page.stream()
                .filter(stored -> filter.test(new MessageView<>(queue, stored, operations.codec())))
                .toList();
    }

    /** Its answer is the total, if this was the last step. */
    private CompletableFuture<Optional<Long>> clear(List<StoredMessage> chosen) {
        CompletableFuture<Long> cleared = chosen.isEmpty()
                ? completedFuture(0L)
                : PartialWrites.after(total, queue.store().deadLetters().clear(action, chosen));
        return Futures.map(cleared, count -> {
            total += count;
            return cursor.isPresent() ? Optional.empty() : Optional.of(total);
        });
    }
}
