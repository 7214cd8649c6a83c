package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.Timing;
import dev.baton.core.store.GroupStore;
import dev.baton.core.store.GroupStore.CancelCursor;
import dev.baton.queue.GroupStats;
import dev.baton.queue.MessageGroup;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The handle of one group of a queue. */
final class MessageGroupHandle implements MessageGroup {
    private final OpenQueue queue;
    private final GroupStore store;
    private final String name;
    private final Timing timing;
    private final Operations direct;

    MessageGroupHandle(QueueOperations<?> operations, String name) {
        this.name = name;
        queue = operations.queue();
        store = queue.store().groups();
        timing = operations.timing();
        direct = new Operations(operations.returns());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public GroupStats stats() {
        return Blocking.join(direct.stats());
    }

    @Override
    public void pause() {
        Blocking.join(direct.pause());
    }

    @Override
    public void resume() {
        Blocking.join(direct.resume());
    }

    @Override
    public long cancel() {
        return Blocking.join(direct.cancel());
    }

    @Override
    public MessageGroup.Async async() {
        return new Operations(direct.returns.callbacks().onExecutor());
    }

    @Override
    public String toString() {
        return "group \"" + name + "\" of " + queue;
    }

    private final class Operations implements MessageGroup.Async {
        private final ReturnKind returns;

        Operations(ReturnKind returns) {
            this.returns = returns;
        }

        @Override
        public CompletableFuture<GroupStats> stats() {
            return returns.give(new ExpirySweep(queue, timing).thenRead(() -> store.stats(name)));
        }

        @Override
        public CompletableFuture<@Nullable Void> pause() {
            return returns.done(store.pause(name));
        }

        @Override
        public CompletableFuture<@Nullable Void> resume() {
            return returns.done(store.resume(name));
        }

        @Override
        public CompletableFuture<Long> cancel() {
            AtomicLong total = new AtomicLong();
            AtomicReference<CancelCursor> cursor = new AtomicReference<>(CancelCursor.START);
            return returns.give(Futures.until(() -> Futures.map(
                    PartialWrites.after(total.get(), store.cancelSome(name, requireNonNull(cursor.get()))), step -> {
                        long sum = total.addAndGet(step.count());
                        step.next().ifPresent(cursor::set);
                        return step.next().isPresent() ? Optional.<Long>empty() : Optional.of(sum);
                    })));
        }
    }
}
