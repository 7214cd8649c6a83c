package dev.baton.core.queue;

import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.Timing;
import dev.baton.core.store.DeadLetterStore;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Clears all of a queue's dead letters. It first sweeps, since an expiry can make one. */
record DeadLetterOperations(OpenQueue queue, Timing timing) {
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
}
