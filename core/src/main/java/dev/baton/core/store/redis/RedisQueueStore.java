package dev.baton.core.store.redis;

import dev.baton.core.async.Deadline;
import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.common.Settings;
import dev.baton.core.store.BatchStore;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.DeliveryStore;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.GroupStore;
import dev.baton.core.store.ListingStore;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.ResultStore;
import dev.baton.core.store.ScheduleStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.core.store.WorkerStore;
import dev.baton.lua.Script;
import dev.baton.queue.Message;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.QueueStats;
import dev.baton.queue.Throughput;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The calls that send, find and change a queue's messages, and that count and control the queue as a whole. */
final class RedisQueueStore implements QueueStore {
    /** By the scripts' codes. */
    private static final WorkQueue.Outcome[] OUTCOMES = {
        WorkQueue.Outcome.APPLIED, WorkQueue.Outcome.NOT_FOUND, WorkQueue.Outcome.WRONG_STATE
    };

    private final QueueRoutes routes;
    private final Settings settings;
    private final String clientId;
    private final DeclaredLimits limits;
    private final Route sends;
    private final DeliveryStore deliveries;
    private final ResultStore results;

    private record Counts(
            long ready,
            long delayed,
            long inFlight,
            long dead,
            Duration lag,
            boolean isPaused,
            OptionalInt maxAttempts,
            OptionalInt groupConcurrency,
            Instant readAt)
            implements QueueStats {}

    private record Interval(Instant start, Instant end, long completed, long failed) implements Throughput {}

    RedisQueueStore(
            QueueRoutes routes,
            Keyspace keys,
            Settings settings,
            String clientId,
            QueueOptions options,
            DeclaredLimits limits) {
        this.routes = routes;
        this.settings = settings;
        this.clientId = clientId;
        this.limits = limits;
        sends = routes.to(Script.QUEUE_SEND, Route.Effect.WITH_RECEIPT, options.capacity(), limits.text());
        deliveries = new RedisDeliveryStore(routes, keys, clientId, options, limits);
        results = new RedisResultStore(routes, settings, clientId);
    }

    @Override
    public DeliveryStore deliveries() {
        return deliveries;
    }

    @Override
    public DeadLetterStore deadLetters() {
        return new RedisDeadLetterStore(routes);
    }

    @Override
    public GroupStore groups() {
        return new RedisGroupStore(routes);
    }

    @Override
    public ScheduleStore schedules() {
        return new RedisScheduleStore(routes, clientId);
    }

    @Override
    public WorkerStore workers() {
        return new RedisWorkerStore(routes, clientId);
    }

    @Override
    public ListingStore listings() {
        return new RedisListingStore(routes);
    }

    @Override
    public ResultStore results() {
        return results;
    }

    @Override
    public BatchStore batches() {
        return new RedisBatchStore(routes);
    }

    @Override
    public EncodedMessage encode(Message<?> message, byte[] payload) {
        return MessageFormat.encode(message, payload, settings);
    }

    @Override
    public CompletableFuture<List<Sent>> send(List<EncodedMessage> messages, Deadline deadline) {
        Call<List<Sent>> call = new Call<>(
                sends, request -> messages.forEach(message -> MessageFormat.write(message, request)), reply -> {
                    limits.compareWithStored(reply);
                    List<Sent> results = new ArrayList<>(messages.size());
                    messages.forEach(message -> results.add(MessageFormat.readSent(message, reply)));
                    return results;
                });
        int work = 0;
        int bytes = 0;
        for (EncodedMessage message : messages) {
            work += message.work();
            bytes += message.size();
        }
        return routes.path().submit(call.weighing(work, bytes).endingBy(deadline));
    }

    /** It only stores what time has decided, so it counts as a read. */
    @Override
    public CompletableFuture<Boolean> discardExpired() {
        return routes.path()
                .submit(new Call<>(
                        routes.to(Script.QUEUE_EXPIRE, Route.Effect.READ), request -> request.arg(""), Reply::flag));
    }

    @Override
    public CompletableFuture<List<StoredMessage>> find(String id) {
        return routes.call(routes.to(Script.QUEUE_FIND, Route.Effect.READ, id), MessageFormat::readFound);
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> cancel(String id) {
        return change(id, "cancel", 0);
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> reschedule(String id, Duration delay) {
        return change(id, "after", delay.toMillis());
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> reschedule(String id, Instant time) {
        return change(id, "at", QueueStore.dueMillis(time));
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> runNow(String id) {
        return change(id, "now", 0);
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> redrive(String id) {
        return change(id, "redrive", 0);
    }

    @Override
    public CompletableFuture<WorkQueue.Outcome> changeAsSeen(String id, Change change, Instant seenAt) {
        String action = switch (change) {
            case CANCEL -> "cancel";
            case RUN_NOW -> "now";
            case REDRIVE -> "redrive";
            case PURGE -> "purge";
        };
        // This conversion saturates, so any time will do.
        return change(
                id,
                action,
                0,
                TimeUnit.MICROSECONDS.convert(Duration.ofSeconds(seenAt.getEpochSecond(), seenAt.getNano())));
    }

    /** Takes the arguments of {@code queue/change.lua}. */
    private CompletableFuture<WorkQueue.Outcome> change(Object... arguments) {
        return routes.call(
                routes.to(Script.QUEUE_CHANGE, Route.Effect.WITH_RECEIPT, arguments), reply -> reply.oneOf(OUTCOMES));
    }

    @Override
    public CompletableFuture<QueueStats> stats() {
        return routes.call(
                routes.to(Script.QUEUE_STATS, Route.Effect.READ),
                reply -> new Counts(
                        reply.number(),
                        reply.number(),
                        reply.number(),
                        reply.number(),
                        Duration.ofMillis(reply.number()),
                        reply.flag(),
                        DeclaredLimits.unlessNotSet(reply.number()),
                        DeclaredLimits.unlessNotSet(reply.number()),
                        timeOf(reply)));
    }

    @Override
    public CompletableFuture<List<Throughput>> throughput(Duration period) {
        return routes.call(
                routes.to(Script.QUEUE_THROUGHPUT, Route.Effect.READ, period.toMillis()),
                RedisQueueStore::readIntervals);
    }

    private static List<Throughput> readIntervals(Reply reply) {
        Duration length = Duration.ofMillis(reply.number());
        Instant start = Instant.ofEpochMilli(reply.number());
        List<Throughput> intervals = new ArrayList<>();
        for (long left = reply.number(); left > 0; left--) {
            Instant end = left == 1 ? timeOf(reply) : start.plus(length);
            intervals.add(new Interval(start, end, reply.number(), reply.number()));
            start = end;
        }
        return List.copyOf(intervals);
    }

    private static Instant timeOf(Reply reply) {
        return Instant.EPOCH.plus(reply.micros(), ChronoUnit.MICROS);
    }

    @Override
    public CompletableFuture<?> pause() {
        return control("pause");
    }

    @Override
    public CompletableFuture<?> resume() {
        return control("resume");
    }

    @Override
    public CompletableFuture<?> storeLimits() {
        return control("limits", limits.text());
    }

    @Override
    public CompletableFuture<?> delete() {
        return control("delete");
    }

    private CompletableFuture<?> control(Object... action) {
        return routes.call(routes.to(Script.QUEUE_CONTROL, Route.Effect.WITH_RECEIPT, action), reply -> true);
    }
}
