package dev.baton.core.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.Timing;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.QueuedMessage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Clears a queue's dead letters. Each answer is how many it has dealt with. */
record DeadLetterOperations(OpenQueue queue, Timing timing) {
    /** Clears all. It first sweeps, since an expiry can make one. */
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

    /** Clears those that have not changed since they were read. */
    CompletableFuture<Long> clear(DeadLetterStore.Action action, List<? extends QueuedMessage<?>> deadLetters) {
        Map<String, StoredMessage> byNumber = new LinkedHashMap<>();
        deadLetters.stream().map(this::storedOf).forEach(stored -> byNumber.put(stored.number(), stored));
        CompletableFuture<Long> total = completedFuture(0L);
        for (List<StoredMessage> step : Iterables.partition(byNumber.values(), DeadLetterStore.MOST_CHOSEN)) {
            total = Futures.then(
                    total,
                    before -> Futures.map(
                            PartialWrites.after(
                                    before, queue.store().deadLetters().clear(action, step)),
                            count -> before + count));
        }
        return total;
    }

    private StoredMessage storedOf(QueuedMessage<?> message) {
        if (message instanceof MessageView<?> view
                && view.queue.name().equals(queue.name())
                && view.state() == QueuedMessage.State.DEAD) {
            return view.stored;
        }
        throw new IllegalArgumentException("The " + message + " was not read as a dead letter of " + queue);
    }
}
