package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.Page;
import dev.baton.Registration;
import dev.baton.core.async.Blocking;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.GroupStats;
import dev.baton.queue.ListedState;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageGroup;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.QueueStats;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Schedule;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.SendResult;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.queue.WorkerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A queue's handle. It runs the codec on the calling thread, or on the executor. */
final class QueueHandle<T> implements WorkQueue<T> {
    private final QueueOperations<T> direct;
    private final Workers workers;

    QueueHandle(QueueOperations<T> direct, Workers workers) {
        this.direct = direct;
        this.workers = workers;
    }

    QueueStore store() {
        return direct.queue().store();
    }

    @Override
    public String name() {
        return direct.queue().name().name();
    }

    @Override
    public String sendAfter(T payload, Duration delay) {
        return Blocking.join(direct.sendAfter(payload, delay));
    }

    @Override
    public SendResult offer(Message<T> message) {
        return Blocking.join(direct.offer(message));
    }

    @Override
    public List<SendResult> offerAll(List<Message<T>> messages) {
        return Blocking.join(direct.offerAll(messages));
    }

    @Override
    public Optional<Delivery<T>> poll(Duration wait) {
        return pollBatch(1, wait).stream().findFirst();
    }

    @Override
    public List<Delivery<T>> pollBatch(int max, Duration wait) {
        Supplier<CompletableFuture<List<StoredMessage>>> poll = direct.pollsSharingOneWait(max, wait);
        while (true) {
            List<StoredMessage> claimed = wait.isZero() ? Blocking.join(poll.get()) : Blocking.await(this, poll);
            List<DeliveryHandle<T>> deliveries = direct.open(claimed);
            if (claimed.isEmpty() || !deliveries.isEmpty()) {
                return Collections.unmodifiableList(deliveries);
            }
        }
    }

    @Override
    public Registration work(WorkerOptions options, MessageHandler<T> handler) {
        return workers.start(
                direct,
                requireNonNull(options, "options"),
                direct.tracing().traceHandler(requireNonNull(handler, "handler")));
    }

    @Override
    public Page<WorkerStatus> workers(int max) {
        return Blocking.join(direct.workers(max));
    }

    @Override
    public Page<WorkerStatus> workers(String cursor, int max) {
        return Blocking.join(direct.workers(cursor, max));
    }

    @Override
    public Registration repeat(String name, Schedule schedule, Message<T> message) {
        checkArgument(
                message.batch().isEmpty(),
                "A recurring message cannot be in a batch, since no tick could be sent once that is sealed");
        Definition definition = new Definition(
                Checks.name("schedule name", name),
                requireNonNull(schedule, "schedule"),
                direct.encode(message, /* trace= */ Map.of()));
        return direct.recurrences().declare(direct, definition);
    }

    @Override
    public boolean removeSchedule(String name) {
        return Blocking.join(direct.removeSchedule(name));
    }

    @Override
    public Page<ScheduleStatus> schedules(int max) {
        return Blocking.join(direct.schedules(max));
    }

    @Override
    public Page<ScheduleStatus> schedules(String cursor, int max) {
        return Blocking.join(direct.schedules(cursor, max));
    }

    @Override
    public Optional<QueuedMessage<T>> find(String id) {
        return Blocking.join(direct.find(id));
    }

    @Override
    public Optional<MessageStatus> status(String id) {
        return Blocking.join(direct.status(id));
    }

    @Override
    public Optional<MessageStatus> awaitResult(String id, Duration wait) {
        return Blocking.await("the result of " + id + " in " + this, () -> direct.awaitResult(id, wait));
    }

    @Override
    public MessageBatch<T> batch(String name) {
        return new BatchHandle<>(direct, name);
    }

    @Override
    public Page<BatchStatus> sealedBatches(int max) {
        return Blocking.join(direct.sealedBatches(max));
    }

    @Override
    public Page<BatchStatus> sealedBatches(String cursor, int max) {
        return Blocking.join(direct.sealedBatches(cursor, max));
    }

    @Override
    public Page<QueuedMessage<T>> list(ListedState state, int max) {
        return Blocking.join(direct.list(state, max));
    }

    @Override
    public Page<QueuedMessage<T>> list(ListedState state, String cursor, int max) {
        return Blocking.join(direct.list(state, cursor, max));
    }

    @Override
    public Outcome cancel(String id) {
        return Blocking.join(direct.cancel(id));
    }

    @Override
    public Outcome reschedule(String id, Duration delay) {
        return Blocking.join(direct.reschedule(id, delay));
    }

    @Override
    public Outcome reschedule(String id, Instant time) {
        return Blocking.join(direct.reschedule(id, time));
    }

    @Override
    public Outcome runNow(String id) {
        return Blocking.join(direct.runNow(id));
    }

    @Override
    public List<QueuedMessage<T>> deadLetters(long skip, int max) {
        return Blocking.join(direct.deadLetters(skip, max));
    }

    @Override
    public Outcome redrive(String id) {
        return Blocking.join(direct.redrive(id));
    }

    @Override
    public long redriveAll() {
        return Blocking.join(direct.redriveAll());
    }

    @Override
    public long redriveEach(List<QueuedMessage<T>> deadLetters) {
        return Blocking.join(direct.redriveEach(deadLetters));
    }

    @Override
    public long redriveIf(Predicate<? super QueuedMessage<T>> filter) {
        return new DeadLetterSelection<>(direct, DeadLetterStore.Action.REDRIVE, filter).runHere();
    }

    @Override
    public long purgeDeadLetters() {
        return Blocking.join(direct.purgeDeadLetters());
    }

    @Override
    public long purgeEach(List<QueuedMessage<T>> deadLetters) {
        return Blocking.join(direct.purgeEach(deadLetters));
    }

    @Override
    public long purgeDeadLettersIf(Predicate<? super QueuedMessage<T>> filter) {
        return new DeadLetterSelection<>(direct, DeadLetterStore.Action.PURGE, filter).runHere();
    }

    @Override
    public QueueStats stats() {
        return Blocking.join(direct.stats());
    }

    @Override
    public List<Throughput> throughput(Duration period) {
        return Blocking.join(direct.throughput(period));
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
    public MessageGroup group(String name) {
        return new MessageGroupHandle(direct, Checks.name("group", name));
    }

    @Override
    public Page<GroupStats> groups(int max) {
        return Blocking.join(direct.groups(max));
    }

    @Override
    public Page<GroupStats> groups(String cursor, int max) {
        return Blocking.join(direct.groups(cursor, max));
    }

    @Override
    public void storeLimits() {
        Blocking.join(direct.storeLimits());
    }

    @Override
    public void delete() {
        Blocking.join(direct.delete());
    }

    @Override
    public Async<T> async() {
        return direct.onExecutor();
    }

    @Override
    public String toString() {
        return direct.queue().toString();
    }
}
