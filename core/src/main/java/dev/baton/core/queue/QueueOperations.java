package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.baton.Page;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.GroupStats;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import dev.baton.queue.QueueFullException;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.SendResult;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A queue's operations. */
record QueueOperations<T>(
        ReturnKind returns,
        OpenQueue queue,
        PayloadCodec<T> codec,
        Polls polls,
        ResultWaits resultWaits,
        Recurrences recurrences,
        Timing timing,
        Events events)
        implements WorkQueue.Async<T> {
    /** Returns the same operations, with futures that complete on the executor. */
    QueueOperations<T> onExecutor() {
        return new QueueOperations<>(
                returns.callbacks().onExecutor(), queue, codec, polls, resultWaits, recurrences, timing, events);
    }

    @Override
    public CompletableFuture<String> sendAfter(T payload, Duration delay) {
        return returns.give(Futures.map(
                sendOne(Message.of(payload).withDelay(delay)),
                result -> result.id()
                        .orElseThrow(() -> new QueueFullException("The " + queue + " is at its capacity of "
                                + queue.options().capacity()))));
    }

    @Override
    public CompletableFuture<SendResult> offer(Message<T> message) {
        return returns.give(sendOne(message));
    }

    @Override
    public CompletableFuture<List<SendResult>> offerAll(List<Message<T>> messages) {
        return returns.give(tracing()
                .traceSend(
                        messages.size(),
                        trace -> new Sends(queue, timing)
                                .all(messages.stream()
                                        .map(message -> encode(message, trace))
                                        .toList()),
                        results -> results.stream().allMatch(QueueTracing::wasTaken)));
    }

    private CompletableFuture<SendResult> sendOne(Message<T> message) {
        return tracing()
                .traceSend(1, trace -> new Sends(queue, timing).one(encode(message, trace)), QueueTracing::wasTaken);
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
    public CompletableFuture<Page<WorkerStatus>> workers(int max) {
        return returns.give(queue.store().workers().list("", checkedMax(max)));
    }

    @Override
    public CompletableFuture<Page<WorkerStatus>> workers(String cursor, int max) {
        return returns.give(queue.store().workers().list(Checks.name("cursor", cursor), checkedMax(max)));
    }

    @Override
    public CompletableFuture<Boolean> removeSchedule(String name) {
        return returns.give(recurrences.remove(queue, Checks.name("schedule name", name)));
    }

    @Override
    public CompletableFuture<Page<ScheduleStatus>> schedules(int max) {
        return returns.give(queue.store().schedules().list("", checkedMax(max)));
    }

    @Override
    public CompletableFuture<Page<ScheduleStatus>> schedules(String cursor, int max) {
        return returns.give(queue.store().schedules().list(Checks.name("cursor", cursor), checkedMax(max)));
    }

    @Override
    public CompletableFuture<Optional<QueuedMessage<T>>> find(String id) {
        return returns.give(Futures.map(
                queue.store().find(checkedId(id)),
                found -> found.stream()
                        .<QueuedMessage<T>>map(each -> new MessageView<>(queue, each, codec))
                        .findFirst()));
    }

    @Override
    public CompletableFuture<List<QueuedMessage<T>>> deadLetters(long skip, int max) {
        return returns.give(listings().deadLetters(skip, max));
    }

    @Override
    public CompletableFuture<Page<QueuedMessage<T>>> list(ListedState state, int max) {
        return returns.give(listings().list(state, Optional.empty(), max));
    }

    @Override
    public CompletableFuture<Page<QueuedMessage<T>>> list(ListedState state, String cursor, int max) {
        return returns.give(listings().list(state, Optional.of(requireNonNull(cursor, "cursor")), max));
    }

    @Override
    public CompletableFuture<Optional<MessageStatus>> status(String id) {
        return returns.give(Futures.map(
                queue.store().results().status(checkedId(id), /* wantsHint= */ false),
                status -> status.map(stored -> new StatusView(queue, id, stored))));
    }

    @Override
    public CompletableFuture<Optional<MessageStatus>> awaitResult(String id, Duration wait) {
        return Checks.delay("wait", wait).isZero()
                ? status(id)
                : returns.give(resultWaits.start(queue, checkedId(id), wait));
    }

    @Override
    public CompletableFuture<Page<BatchStatus>> sealedBatches(int max) {
        return returns.give(listings().sealedBatches("", max));
    }

    @Override
    public CompletableFuture<Page<BatchStatus>> sealedBatches(String cursor, int max) {
        return returns.give(listings().sealedBatches(Checks.name("cursor", cursor), max));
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
    public CompletableFuture<WorkQueue.Outcome> runNow(String id) {
        return returns.give(queue.store().runNow(checkedId(id)));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> redrive(String id) {
        return returns.give(queue.store().redrive(checkedId(id)));
    }

    @Override
    public CompletableFuture<Long> redriveAll() {
        return returns.give(deadLetterOperations().clear(DeadLetterStore.Action.REDRIVE));
    }

    @Override
    public CompletableFuture<Long> redriveEach(List<QueuedMessage<T>> deadLetters) {
        return returns.give(deadLetterOperations().clear(DeadLetterStore.Action.REDRIVE, deadLetters));
    }

    @Override
    public CompletableFuture<Long> redriveIf(Predicate<? super QueuedMessage<T>> filter) {
        return returns.give(new DeadLetterSelection<>(this, DeadLetterStore.Action.REDRIVE, filter).runOnExecutor());
    }

    @Override
    public CompletableFuture<Long> purgeDeadLetters() {
        return returns.give(deadLetterOperations().clear(DeadLetterStore.Action.PURGE));
    }

    @Override
    public CompletableFuture<Long> purgeEach(List<QueuedMessage<T>> deadLetters) {
        return returns.give(deadLetterOperations().clear(DeadLetterStore.Action.PURGE, deadLetters));
    }

    @Override
    public CompletableFuture<Long> purgeDeadLettersIf(Predicate<? super QueuedMessage<T>> filter) {
        return returns.give(new DeadLetterSelection<>(this, DeadLetterStore.Action.PURGE, filter).runOnExecutor());
    }

    @Override
    public CompletableFuture<QueueStats> stats() {
        return returns.give(new ExpirySweep(queue, timing).thenRead(queue.store()::stats));
    }

    @Override
    public CompletableFuture<List<Throughput>> throughput(Duration period) {
        checkArgument(
                !period.isNegative() && period.compareTo(QueueStore.THROUGHPUT_KEPT) <= 0,
                "period must be from zero to an hour, which is how long throughput is kept, but is %s",
                period);
        return returns.give(queue.store().throughput(period));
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
    public CompletableFuture<Page<GroupStats>> groups(int max) {
        return groupsAfter("", max);
    }

    @Override
    public CompletableFuture<Page<GroupStats>> groups(String cursor, int max) {
        return groupsAfter(Checks.name("cursor", cursor), max);
    }

    private CompletableFuture<Page<GroupStats>> groupsAfter(String name, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(new ExpirySweep(queue, timing)
                .thenRead(() -> queue.store().groups().list(name, max)));
    }

    @Override
    public CompletableFuture<@Nullable Void> storeLimits() {
        checkState(
                queue.options().setsMaxAttempts()
                        || queue.options().groupConcurrency().isPresent(),
                "This handle of the %s has no limit to store. Open it with withMaxAttempts or withGroupConcurrency",
                queue);
        return returns.done(queue.store().storeLimits());
    }

    @Override
    public CompletableFuture<@Nullable Void> delete() {
        return returns.done(queue.store().delete());
    }

    QueueTracing tracing() {
        return new QueueTracing(events.tracing(), queue);
    }

    /** {@code trace} has the headers that carry the sender's span, if there is one. */
    EncodedMessage encode(Message<T> message, Map<String, String> trace) {
        checkArgument(
                message.id().isPresent()
                        || (message.duplicatePolicy() == DuplicatePolicy.KEEP_FIRST
                                && message.uniqueFor().isEmpty()),
                "A message with a duplicate policy, or that is to stay unique, needs an id. Give it one with withId");
        byte[] payload = requireNonNull(codec.encode(message.payload()), "the codec returned null");
        return QueueTracing.encode(queue, message, payload, trace);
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
        return new DeliveryHandle<>(
                queue, claimed, codec, returns.callbacks(), timing, new DeliveryEvents(events, timing, queue));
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

    private Listings<T> listings() {
        return new Listings<>(queue, codec, timing);
    }

    private DeadLetterOperations deadLetterOperations() {
        return new DeadLetterOperations(queue, timing);
    }

    private static int checkedMax(int max) {
        return (int) Checks.count("max", max, Checks.MOST_ITEMS);
    }

    private static String checkedId(String id) {
        return Checks.name("message id", id);
    }
}
