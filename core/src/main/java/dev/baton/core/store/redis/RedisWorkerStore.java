package dev.baton.core.store.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.Page;
import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.WorkerStore;
import dev.baton.lua.Script;
import dev.baton.queue.WorkerStatus;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** The calls to {@code queue/heartbeat} and {@code queue/worker_list}. */
record RedisWorkerStore(QueueRoutes routes, String clientId) implements WorkerStore {
    /** The part of the key that exists while a queue has a listed worker. */
    static final String WORKERS = ":workers";

    private record Status(
            String id, String process, long concurrency, Instant startedAt, Instant lastHeard, Duration silence)
            implements WorkerStatus {
        @Override
        public String host() {
            return process.substring(process.indexOf('@') + 1);
        }
    }

    /** No caller relies on it, so it counts as a read, and waits for no replica. */
    @Override
    public CompletableFuture<?> beat(long concurrency, Duration lifetime, Duration age, String process) {
        Route route =
                route(Script.QUEUE_HEARTBEAT, clientId, concurrency, lifetime.toMillis(), age.toMillis(), process);
        return routes.path().sendAlone(new Call<>(route, request -> {}, reply -> true));
    }

    @Override
    public CompletableFuture<Page<WorkerStatus>> list(String cursor, int max) {
        return routes.call(
                route(Script.QUEUE_WORKER_LIST, cursor, max),
                reply -> DirectoryFormat.readPage(reply, RedisWorkerStore::readStatus));
    }

    private static WorkerStatus readStatus(Reply reply) {
        String id = reply.text();
        ByteBuffer fields = ByteBuffer.wrap(reply.bytes());
        long heard = Texts.number(fields);
        long started = Texts.number(fields);
        long concurrency = Texts.number(fields);
        return new Status(
                id,
                Texts.text(fields, fields.remaining()),
                concurrency,
                Instant.ofEpochMilli(started),
                Instant.ofEpochMilli(heard),
                Duration.ofMillis(Math.max(0, MICROSECONDS.toMillis(reply.micros()) - heard)));
    }

    private Route route(Script script, Object... args) {
        return Route.of(
                        script,
                        Route.Effect.READ,
                        routes.base().subject(),
                        DirectoryFormat.keys(routes.key() + WORKERS))
                .to(script, Route.Effect.READ, args);
    }
}
