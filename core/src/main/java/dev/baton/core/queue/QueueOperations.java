package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Iterables;
import dev.baton.UnavailableException;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import dev.baton.queue.QueueFullException;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue's operations. */
record QueueOperations<T>(
        ReturnKind returns, OpenQueue queue, PayloadCodec<T> codec, Polls polls, Timing timing, Events events)
        implements WorkQueue.Async<T> {
    private static final int STEP_BYTES = 256 * 1024;

    /** Returns the same operations, with futures that complete on the executor. */
    QueueOperations<T> onExecutor() {
        return new QueueOperations<>(returns.callbacks().onExecutor(), queue, codec, polls, timing, events);
    }

    @Override
    public CompletableFuture<String> sendAfter(T payload, Duration delay) {
        return returns.give(Futures.map(
                sendStep(List.of(encode(Message.of(payload).withDelay(delay)))),
                results -> results.get(0)
                        .id()
                        .orElseThrow(() -> new QueueFullException("The " + queue + " is at its capacity of "
                                + queue.options().capacity()))));
    }

    @Override
    public CompletableFuture<SendResult> offer(Message<T> message) {
        return returns.give(Futures.map(sendStep(List.of(encode(message))), results -> results.get(0)));
    }

    @Override
    public CompletableFuture<List<SendResult>> offerAll(List<Message<T>> messages) {
        List<EncodedMessage> all = messages.stream().map(this::encode).toList();
        List<SendResult> results = new ArrayList<>();
        return returns.give(
                all.isEmpty()
                        ? completedFuture(List.of())
                        : Futures.until(() -> {
                            int sent = results.size();
                            return Futures.map(
                                    PartialWrites.after(sent, sendStep(step(all.subList(sent, all.size())))), more -> {
                                        results.addAll(more);
                                        return results.size() < all.size()
                                                ? Optional.empty()
                                                : Optional.of(List.copyOf(results));
                                    });
                        }));
    }

    @Override
    public CompletableFuture<Optional<Delivery<T>>> poll(Duration wait) {
        return receive(1, wait, deliveries -> deliveries.stream().findFirst());
    }

    @Override
    public CompletableFuture<List<Delivery<T>>> pollBatch(int max, Duration wait) {
        return receive(max, wait, deliveries -> deliveries);
    }

    @Override
    public CompletableFuture<Optional<QueuedMessage<T>>> find(String id) {
        return returns.give(Futures.map(
                view(queue.store().find(checkedId(id))), found -> found.stream().findFirst()));
    }

    @Override
    public CompletableFuture<List<QueuedMessage<T>>> deadLetters(long skip, int max) {
        checkArgument(skip >= 0, "skip must be zero or more, but is %s", skip);
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(
                new ExpirySweep(queue, timing).thenRead(() -> view(queue.store().deadLetters(skip, max))));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> cancel(String id) {
        return returns.give(queue.store().cancel(checkedId(id)));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> reschedule(String id, Duration delay) {
        return returns.give(queue.store().reschedule(checkedId(id), Checks.delay("delay", delay)));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> reschedule(String id, Instant time) {
        return returns.give(queue.store().reschedule(checkedId(id), Checks.time("time", time)));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> redrive(String id) {
        return returns.give(queue.store().redrive(checkedId(id)));
    }

    @Override
    public CompletableFuture<Long> redriveAll() {
        return clearDead(QueueStore.DeadLetterAction.REDRIVE);
    }

    @Override
    public CompletableFuture<Long> purgeDeadLetters() {
        return clearDead(QueueStore.DeadLetterAction.PURGE);
    }

    @Override
    public CompletableFuture<QueueStats> stats() {
        return returns.give(new ExpirySweep(queue, timing).thenRead(queue.store()::stats));
    }

    @Override
    public CompletableFuture<@Nullable Void> pause() {
        return returns.done(queue.store().pause());
    }

    @Override
    public CompletableFuture<@Nullable Void> resume() {
        return returns.done(queue.store().resume());
    }

    @Override
    public CompletableFuture<@Nullable Void> delete() {
        return returns.done(queue.store().delete());
    }

    EncodedMessage encode(Message<T> message) {
        return queue.store()
                .encode(message, requireNonNull(codec.encode(message.payload()), "the codec returned null"));
    }

    /** Returns a source of polls that share one wait. A caller needs another if none of a poll's messages decodes. */
    Supplier<CompletableFuture<List<StoredMessage>>> pollsSharingOneWait(int max, Duration wait) {
        Checks.count("max", max, Checks.MOST_ITEMS);

        long timeout = timing.callTimeout().toNanos();
        long began = timing.now();
        long waitEnds = began + Checks.delay("wait", wait).toNanos();
        AtomicBoolean polled = new AtomicBoolean();
        return () -> {
            long now = timing.now();
            if (polled.getAndSet(true) && now > waitEnds + timeout) {
                return failedFuture(new UnavailableException("A poll of " + queue + " got no message: its time went"
                        + " on some that cannot be decoded, which are now dead letters"));
            }
            return Poll.start(polls, queue, max, Duration.ofNanos(Math.max(0, waitEnds - now)), began + timeout);
        };
    }

    /** Decodes messages, and sends those that will not to the dead letters. */
    List<DeliveryHandle<T>> open(List<StoredMessage> claimed) {
        List<DeliveryHandle<T>> deliveries = new ArrayList<>(claimed.size());
        for (StoredMessage message : claimed) {
            DeliveryHandle<T> delivery = deliveryOf(message);
            try {
                decode(delivery);
                deliveries.add(delivery);
            } catch (UndecodableException e) {
                delivery.direct.deadLetter(e);
            }
        }
        return deliveries;
    }

    /** Returns a delivery that has yet to be {@linkplain #decode decoded}. */
    DeliveryHandle<T> deliveryOf(StoredMessage claimed) {
        return new DeliveryHandle<>(queue, claimed, codec, returns.callbacks(), timing);
    }

    /** Runs the codec, and tells the listener of the delivery. It throws {@link UndecodableException}. */
    void decode(Delivery<T> delivery) {
        try {
            requireNonNull(delivery.payload());
        } catch (PayloadException e) {
            throw new UndecodableException(e);
        }
        events.tell(listener ->
                listener.onDelivery(queue.name().name(), Duration.between(delivery.dueAt(), delivery.deliveredAt())));
    }

    /** Returns a future that completes once a message seems to be due. It claims none. */
    CompletableFuture<?> awaitDue() {
        return Poll.start(polls, queue, Poll.ONLY_LOOK, Checks.LONGEST, timing.now());
    }

    private <R> CompletableFuture<R> receive(int max, Duration wait, Function<List<Delivery<T>>, R> convert) {
        Supplier<CompletableFuture<List<StoredMessage>>> poll = pollsSharingOneWait(max, wait);
        AtomicReference<List<StoredMessage>> last = new AtomicReference<>(List.of());
        return Futures.until(
                () -> returns.callbacks()
                        .async(
                                poll.get(),
                                claimed -> {
                                    last.set(claimed);
                                    List<Delivery<T>> deliveries = Collections.unmodifiableList(open(claimed));
                                    return deliveries.isEmpty() && !claimed.isEmpty()
                                            ? Optional.<R>empty()
                                            : Optional.of(convert.apply(deliveries));
                                },
                                queue::giveBack),
                unwanted -> queue.giveBack(requireNonNull(last.get())));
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

    private CompletableFuture<List<QueuedMessage<T>>> view(CompletableFuture<List<StoredMessage>> read) {
        return Futures.map(
                read,
                found -> found.stream()
                        .<QueuedMessage<T>>map(each -> new MessageView<>(queue, each, codec))
                        .toList());
    }

    private CompletableFuture<Long> clearDead(QueueStore.DeadLetterAction action) {
        AtomicLong total = new AtomicLong();
        AtomicLong diedBy = new AtomicLong();
        Supplier<CompletableFuture<Optional<Long>>> clearSome = () -> Futures.map(
                PartialWrites.after(total.get(), queue.store().clearDeadLetters(action, diedBy.get())), step -> {
                    diedBy.set(step.diedBy());
                    return Optional.of(total.addAndGet(step.count())).filter(sum -> step.count() == 0);
                });
        return returns.give(new ExpirySweep(queue, timing).thenLoop(() -> Futures.until(clearSome)));
    }

    /** Returns as many of the first messages as one script may take, and at least one. */
    private static List<EncodedMessage> step(List<EncodedMessage> left) {
        int count = 1;
        for (long bytes = left.get(0).size(); count < Math.min(left.size(), Checks.MOST_ITEMS); count++) {
            bytes += left.get(count).size();
            if (bytes > STEP_BYTES) {
                break;
            }
        }
        return left.subList(0, count);
    }

    private static String checkedId(String id) {
        return Checks.name("message id", id);
    }
}
