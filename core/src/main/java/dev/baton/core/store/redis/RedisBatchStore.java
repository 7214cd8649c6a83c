package dev.baton.core.store.redis;

import com.google.common.base.Splitter;
import dev.baton.Page;
import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.BatchStore;
import dev.baton.core.store.EncodedMessage;
import dev.baton.lua.Script;
import dev.baton.queue.BatchStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The calls of {@code queue/batch}, {@code queue/batch_list} and {@code queue/batch_status}. */
record RedisBatchStore(QueueRoutes routes) implements BatchStore {
    /** By the scripts' codes. */
    private static final BatchStatus.State[] STATES = {
        BatchStatus.State.OPEN, BatchStatus.State.SEALED, BatchStatus.State.FINISHED
    };

    /** Reads what a follow-up's record has of its batch: four counts, and the name. */
    static BatchStatus readFinished(String text, String followUpId) {
        List<String> words = Splitter.on(' ').limit(5).splitToList(text);
        return new Counts(
                words.get(4),
                BatchStatus.State.FINISHED,
                followUpId,
                /* pending= */ 0,
                Long.parseLong(words.get(0)),
                Long.parseLong(words.get(1)),
                Long.parseLong(words.get(2)),
                Long.parseLong(words.get(3)));
    }

    @Override
    public CompletableFuture<Boolean> open(String name, EncodedMessage followUp, Duration timeToSeal) {
        Call<Boolean> call = new Call<>(
                routes.to(Script.QUEUE_BATCH, Route.Effect.WITH_RECEIPT, name, "open", timeToSeal.toMillis()),
                request -> MessageFormat.write(followUp, request),
                existed -> !existed.flag());
        return routes.path().submitAlone(call.weighing(1, followUp.size()));
    }

    @Override
    public CompletableFuture<Boolean> seal(String name) {
        return routes.call(routes.to(Script.QUEUE_BATCH, Route.Effect.WITH_RECEIPT, name, "seal"), Reply::flag);
    }

    @Override
    public CompletableFuture<Boolean> discard(String name) {
        return routes.call(routes.to(Script.QUEUE_BATCH, Route.Effect.WITH_RECEIPT, name, "discard"), Reply::flag);
    }

    @Override
    public CompletableFuture<Optional<BatchStatus>> status(String name) {
        return routes.call(
                routes.to(Script.QUEUE_BATCH_STATUS, Route.Effect.READ, name),
                reply -> reply.hasMore() ? Optional.of(readStatus(name, reply)) : Optional.empty());
    }

    @Override
    public CompletableFuture<Page<BatchStatus>> listSealed(String after, int max) {
        return routes.call(
                routes.to(Script.QUEUE_BATCH_LIST, Route.Effect.READ, after, max),
                reply -> DirectoryFormat.readPage(reply, each -> readStatus(each.text(), each)));
    }

    private static BatchStatus readStatus(String name, Reply reply) {
        return new Counts(
                name,
                reply.oneOf(STATES),
                MessageFormat.idOf(reply.text()),
                reply.number(),
                reply.number(),
                reply.number(),
                reply.number(),
                reply.number());
    }
}
