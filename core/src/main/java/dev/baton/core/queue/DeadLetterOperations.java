package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.Timing;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Reads and clears a queue's dead letters. Each operation first sweeps, since an expiry can make one. */
record DeadLetterOperations<T>(OpenQueue queue, PayloadCodec<T> codec, Timing timing) {
    CompletableFuture<List<QueuedMessage<T>>> read(long skip, int max) {
        checkArgument(skip >= 0, "skip must be zero or more, but is %s", skip);
        Checks.count("max", max, Checks.MOST_ITEMS);
        return new ExpirySweep(queue, timing)
                .thenRead(() -> Futures.map(queue.store().deadLetters().read(skip, max), this::view));
    }

    /** Its answer is how many it has dealt with. */
    CompletableFuture<Long> clear(DeadLetterStore.Action action) {
        AtomicLong total = new AtomicLong();
        AtomicLong diedBy = new AtomicLong();
        Supplier<CompletableFuture<Optional<Long>>> clearSome = () -> Futures.map(
                PartialWrites.after(total.get(), queue.store().deadLetters().clear(action, diedBy.get())), step -> {
                    diedBy.set(step.diedBy());
                    return Optional.of(total.addAndGet(step.count())).filter(sum -> step.count() == 0);
                });
        return new ExpirySweep(queue, timing).thenLoop(() -> Futures.until(clearSome));
    }

    private List<QueuedMessage<T>> view(List<StoredMessage> found) {
        return found.stream()
                .<QueuedMessage<T>>map(each -> new MessageView<>(queue, each, codec))
                .toList();
    }
}
