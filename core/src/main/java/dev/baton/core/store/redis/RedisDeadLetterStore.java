package dev.baton.core.store.redis;

import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.DeadLetterStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.lua.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The calls that clear a queue's dead letters. */
record RedisDeadLetterStore(QueueRoutes routes) implements DeadLetterStore {
    @Override
    public CompletableFuture<Cleared> clear(Action action, long diedBy) {
        return routes.call(route(action, diedBy), reply -> new Cleared(reply.number(), reply.number()));
    }

    @Override
    public CompletableFuture<Long> clear(Action action, List<StoredMessage> chosen) {
        return routes.path()
                .submitAlone(new Call<>(
                        route(action, /* diedBy= */ 0),
                        request -> chosen.forEach(message -> request.arg(message.number())
                                .arg(message.diedAtMicros().orElse(0))),
                        Reply::number));
    }

    private Route route(Action action, long diedBy) {
        String word = action == Action.REDRIVE ? "redrive" : "purge";
        return routes.to(Script.QUEUE_CLEAR_DEAD, Route.Effect.WITH_RECEIPT, word, diedBy);
    }
}
