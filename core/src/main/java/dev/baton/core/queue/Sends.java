package dev.baton.core.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.Timing;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.QueueStore;
import dev.baton.internal.Checks;
import dev.baton.queue.SendResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Sends messages to a queue, in as many steps as that takes. */
record Sends(OpenQueue queue, Timing timing) {
    private static final int STEP_BYTES = 256 * 1024;

    CompletableFuture<SendResult> one(EncodedMessage message) {
        return Futures.map(sendStep(List.of(message)), results -> results.get(0));
    }

    CompletableFuture<List<SendResult>> all(List<EncodedMessage> messages) {
        if (messages.isEmpty()) {
            return completedFuture(List.of());
        }
        List<SendResult> results = new ArrayList<>();
        return Futures.until(() -> {
            int sent = results.size();
            List<EncodedMessage> step = firstStep(messages.subList(sent, messages.size()));
            return Futures.map(PartialWrites.after(sent, sendStep(step)), more -> {
                results.addAll(more);
                return results.size() < messages.size() ? Optional.empty() : Optional.of(List.copyOf(results));
            });
        });
    }

    /** Sends one script's worth. Those that found expired messages in their way go once more, after a sweep. */
    private CompletableFuture<List<QueueStore.Sent>> sendStep(List<EncodedMessage> messages) {
        if (!queue.isBounded()) {
            return queue.store().send(messages, Deadline.NONE);
        }
        ExpirySweep sweep = new ExpirySweep(queue, timing);
        CompletableFuture<List<QueueStore.Sent>> first = queue.store().send(messages, Deadline.NONE);
        return Futures.then(first, results -> {
            int done = Iterables.indexOf(results, QueueStore.Sent::mayFitAfterSweep);
            if (done < 0) {
                return first;
            }
            CompletableFuture<List<QueueStore.Sent>> rest = sweep.thenRepeatWrite(
                    deadline -> queue.store().send(messages.subList(done, messages.size()), deadline));
            return Futures.map(
                    PartialWrites.after(done, rest),
                    more -> Stream.concat(results.stream().limit(done), more.stream())
                            .toList());
        });
    }

    /** Returns as many of the first messages as one script may take, and at least one. */
    private static List<EncodedMessage> firstStep(List<EncodedMessage> left) {
        int count = 0;
        int work = 0;
        long bytes = 0;
        for (EncodedMessage message : left) {
            work += message.work();
            bytes += message.size();
            if (count > 0 && (work > Checks.MOST_ITEMS || bytes > STEP_BYTES)) {
                break;
            }
            count++;
        }
        return left.subList(0, count);
    }
}
