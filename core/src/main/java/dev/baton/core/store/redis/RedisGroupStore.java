package dev.baton.core.store.redis;

import dev.baton.Page;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.GroupStore;
import dev.baton.lua.Script;
import dev.baton.queue.GroupStats;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The calls that count, pause and cancel a queue's groups. */
record RedisGroupStore(QueueRoutes routes) implements GroupStore {
    /** In place of the time until which a group is put off. */
    private static final long NOT_DEFERRED = 0;

    private record Counts(
            String name,
            long ready,
            long delayed,
            long inFlight,
            Duration lag,
            boolean isPaused,
            Optional<Instant> deferredUntil)
            implements GroupStats {}

    @Override
    public CompletableFuture<GroupStats> stats(String group) {
        return routes.call(
                routes.to(Script.QUEUE_GROUP_READ, Route.Effect.READ, "one", group),
                reply -> readPage(reply).items().get(0));
    }

    @Override
    public CompletableFuture<Page<GroupStats>> list(String after, int max) {
        return routes.call(
                routes.to(Script.QUEUE_GROUP_READ, Route.Effect.READ, "after", after, max), RedisGroupStore::readPage);
    }

    private static Page<GroupStats> readPage(Reply reply) {
        boolean hasMore = reply.flag();
        List<GroupStats> groups = reply.list(reply.number(), RedisGroupStore::readCounts);
        return Page.of(
                groups, hasMore ? Optional.of(groups.get(groups.size() - 1).name()) : Optional.empty());
    }

    private static GroupStats readCounts(Reply reply) {
        return new Counts(
                reply.text(),
                reply.number(),
                reply.number(),
                reply.number(),
                Duration.ofMillis(reply.number()),
                reply.flag(),
                Optional.of(reply.number()).filter(time -> time != NOT_DEFERRED).map(Instant::ofEpochMilli));
    }

    @Override
    public CompletableFuture<?> pause(String group) {
        return routes.call(write(group, "pause"), reply -> true);
    }

    @Override
    public CompletableFuture<?> resume(String group) {
        return routes.call(write(group, "resume"), reply -> true);
    }

    @Override
    public CompletableFuture<Cancelled> cancelSome(String group, CancelCursor from) {
        return routes.call(write(group, "cancel", from.highestNumber(), from.position()), reply -> {
            long count = reply.number();
            CancelCursor next = new CancelCursor(reply.number(), reply.text());
            return new Cancelled(count, next.position().isEmpty() ? Optional.empty() : Optional.of(next));
        });
    }

    private Route write(Object... args) {
        return routes.to(Script.QUEUE_GROUP_WRITE, Route.Effect.WITH_RECEIPT, args);
    }
}
