package dev.baton.core.store.redis;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.ObjectName;
import dev.baton.lua.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The way to one queue's scripts, which all take the same keys first.
 *
 * @param base a route with those keys and no arguments
 */
record QueueRoutes(CallPath path, Route base) {
    /** What each key adds to the first, in the order of {@code queue/include/queue.lua}. */
    private static final List<String> PARTS = List.of(
            "",
            ":bodies",
            ":due",
            ":taken",
            ":dead",
            ":names",
            ":idle",
            ":paused",
            ":expiring",
            ":limits",
            ":waiters",
            ":groups",
            ":group-names",
            ":group-entries",
            ":turns",
            ":kept",
            ":kept-until",
            ":throughput");

    static QueueRoutes of(CallPath path, Keyspace keys, ObjectName queue) {
        List<String> all = PARTS.stream().map(keys.key(queue)::concat).toList();
        return new QueueRoutes(path, Route.of(Script.QUEUE_FIND, Route.Effect.READ, queue, all));
    }

    /** Returns the queue's first key. */
    String key() {
        return base.keys().get(0);
    }

    Route to(Script script, Route.Effect effect, Object... args) {
        return base.to(script, effect, args);
    }

    /** Makes a call whose route has all its arguments. */
    <R> CompletableFuture<R> call(Route route, Function<Reply, R> decode) {
        return path.submitAlone(new Call<>(route, request -> {}, decode));
    }
}
