package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.core.async.Blocking;
import dev.baton.core.store.BatchStore;
import dev.baton.internal.Checks;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The handle of a batch of messages. */
final class BatchHandle<T> implements MessageBatch<T> {
    private final String name;
    private final Operations<T> direct;

    BatchHandle(QueueOperations<T> queue, String name) {
        this.name = Checks.name("batch name", name);
        direct = new Operations<>(queue, name);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean open(Message<T> followUp, Duration timeToSeal) {
        return Blocking.join(direct.open(followUp, timeToSeal));
    }

    @Override
    public boolean seal() {
        return Blocking.join(direct.seal());
    }

    @Override
    public Optional<BatchStatus> status() {
        return Blocking.join(direct.status());
    }

    @Override
    public boolean discard() {
        return Blocking.join(direct.discard());
    }

    @Override
    public Async<T> async() {
        return new Operations<>(direct.ofQueue.onExecutor(), name);
    }

    @Override
    public String toString() {
        return "batch " + name + " of " + direct.ofQueue.queue();
    }

    private record Operations<T>(QueueOperations<T> ofQueue, String name) implements Async<T> {
        @Override
        public CompletableFuture<Boolean> open(Message<T> followUp, Duration timeToSeal) {
            checkArgument(
                    followUp.id().isEmpty(),
                    "The follow-up of batch %s must not have an id, which could make it a duplicate. The batch's status"
                            + " has the id that Baton gives it",
                    name);
            checkArgument(followUp.batch().isEmpty(), "The follow-up of batch %s must not be in a batch", name);
            Duration time = Checks.period("time to seal", timeToSeal);
            return ofQueue.returns()
                    .give(ofQueue.tracing()
                            .traceSend(
                                    1,
                                    trace -> store().open(name, ofQueue.encode(followUp, trace), time),
                                    isNew -> isNew));
        }

        @Override
        public CompletableFuture<Boolean> seal() {
            return ofQueue.returns().give(store().seal(name));
        }

        @Override
        public CompletableFuture<Optional<BatchStatus>> status() {
            ExpirySweep sweep = new ExpirySweep(ofQueue.queue(), ofQueue.timing());
            return ofQueue.returns().give(sweep.thenRead(() -> store().status(name)));
        }

        @Override
        public CompletableFuture<Boolean> discard() {
            return ofQueue.returns().give(store().discard(name));
        }

        private BatchStore store() {
            return ofQueue.queue().store().batches();
        }
    }
}
