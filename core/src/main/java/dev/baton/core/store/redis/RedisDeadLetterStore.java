package dev.baton.core.store.redis;

import dev.baton.core.call.Route;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.lua.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The calls that read and clear a queue's dead letters. */
record RedisDeadLetterStore(QueueRoutes routes) implements DeadLetterStore {
    @Override
    public CompletableFuture<List<StoredMessage>> read(long skip, int max) {
        long first = Math.min(skip, Integer.MAX_VALUE - Checks.MOST_ITEMS);
        return routes.call(
                routes.to(Script.QUEUE_FIND, Route.Effect.READ, "dead", first, max), MessageFormat::readFound);
    }

    @Override
    public CompletableFuture<Cleared> clear(Action action, long diedBy) {
        String word = action == Action.REDRIVE ? "redrive" : "purge";
        return routes.call(
                routes.to(Script.QUEUE_CLEAR_DEAD, Route.Effect.WITH_RECEIPT, word, diedBy),
                reply -> new Cleared(reply.number(), reply.number()));
    }
}
