package dev.baton.core.queue;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.store.Hints;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.ResultStore;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.WaiterRegistry;
import dev.baton.core.wait.Waits;
import dev.baton.queue.MessageStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A client's callers that wait for a message to end. The script that ends it sends a hint, on which the client reads its
 * status. No script runs when a message expires, so the client also reads it then. All who wait for one message share
 * those reads.
 */
final class ResultWaits {
    private final Timing timing;
    private final Waits waits;
    private final WaiterRegistry<Awaited, Waiter> waiting;

    private record Awaited(ObjectName queue, String id) {}

    ResultWaits(Timing timing, Waits waits, Hints hints) {
        this.timing = timing;
        this.waits = waits;
        waiting = waits.newRegistry(this::poll);
        hints.onMessageEnded((queue, id) -> poll(new Awaited(queue, id)));
    }

    /** Returns a future of the message's status when it ends, or when the wait is over. */
    CompletableFuture<Optional<MessageStatus>> start(OpenQueue queue, String id, Duration wait) {
        Waiter waiter = new Waiter(queue, new Awaited(queue.name(), id));
        if (waits.admit(queue, waiter.answer)) {
            waiter.start(timing.now() + wait.toNanos());
        }
        return waiter.answer;
    }

    /** Only those who wait already get this read's answer. One who comes later may have sent a newer message. */
    private void poll(Awaited message) {
        List<Waiter> waiters = waiting.first(message, Integer.MAX_VALUE, any -> true);
        if (!waiters.isEmpty()) {
            Futures.when(
                    waiters.get(0).read(/* wantsHint= */ true),
                    status -> waiters.forEach(each -> each.learn(status)),
                    // The next poll tries again.
                    failure -> {});
        }
    }

    private final class Waiter {
        final Wait<Optional<MessageStatus>> answer = new Wait<>();
        private final OpenQueue queue;
        private final Awaited message;

        /** The answer if the wait ends while the server is silent. */
        private volatile Optional<MessageStatus> lastKnown = Optional.empty();

        Waiter(OpenQueue queue, Awaited message) {
            this.queue = queue;
            this.message = message;
        }

        /** It is registered before the first read, whose reply a hint can overtake. */
        void start(long waitEnds) {
            waiting.enter(message, this);
            Futures.when(answer, () -> waiting.leave(message, this));
            Futures.when(
                    read(/* wantsHint= */ true),
                    status -> {
                        learn(status);
                        Futures.when(answer, timing.timers().at(waitEnds, this::lookLast)::cancel);
                    },
                    answer::completeExceptionally);
        }

        CompletableFuture<Optional<ResultStore.Status>> read(boolean wantsHint) {
            return queue.store().results().status(message.id(), wantsHint);
        }

        void learn(Optional<ResultStore.Status> status) {
            Optional<MessageStatus> known = status.map(stored -> new StatusView(queue, message.id(), stored));
            lastKnown = known;
            if (status.isEmpty() || status.get().state() != MessageStatus.State.PENDING) {
                answer.complete(known);
            } else {
                status.get().expiresIn().ifPresent(nanos -> waiting.pollWhenDue(message, nanos));
            }
        }

        /** The hint may have been lost, and the next poll would come too late. */
        private void lookLast() {
            waits.limitOvertime(answer, lastKnown);
            Futures.when(
                    read(/* wantsHint= */ false),
                    status -> {
                        learn(status);
                        answer.complete(lastKnown);
                    },
                    failure -> answer.complete(lastKnown));
        }
    }
}
