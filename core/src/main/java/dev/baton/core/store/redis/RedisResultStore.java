package dev.baton.core.store.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.call.Call;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.common.Settings;
import dev.baton.core.store.ResultStore;
import dev.baton.core.store.Settlement;
import dev.baton.core.store.StoredMessage;
import dev.baton.lua.Script;
import dev.baton.queue.MessageStatus;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The calls of {@code queue/progress} and {@code queue/status}. */
record RedisResultStore(QueueRoutes routes, Settings settings, String clientId) implements ResultStore {
    private static final int WORK_OF_A_REPORT = 2;

    /** In place of when a pending message expires. */
    private static final long NO_EXPIRY = 0;

    private static final Map<String, MessageStatus.State> ENDINGS = Map.of(
            "succeeded", MessageStatus.State.SUCCEEDED,
            "died", MessageStatus.State.DIED,
            "expired", MessageStatus.State.EXPIRED,
            "cancelled", MessageStatus.State.CANCELLED);

    @Override
    public Settlement ackWith(byte[] result) {
        settings.payloadSize("result", result.length);
        return new Settlement.AckWithResult(ByteBuffer.wrap(result));
    }

    @Override
    public CompletableFuture<Boolean> reportProgress(StoredMessage message, long sequence, Progress progress) {
        String text = progress.percent() + " " + progress.note();
        Call<Boolean> call = new Call<>(
                routes.to(Script.QUEUE_PROGRESS, Route.Effect.REPEATABLE),
                request -> request.arg(message.number())
                        .arg(message.claim())
                        .arg(sequence)
                        .arg(text),
                Reply::flag);
        return routes.path().submit(call.weighing(WORK_OF_A_REPORT, text.length()));
    }

    /** It stores only what time has decided, and who waits, so it counts as a read. */
    @Override
    public CompletableFuture<Optional<Status>> status(String id, boolean wantsHint) {
        return routes.call(
                routes.to(Script.QUEUE_STATUS, Route.Effect.READ, id, wantsHint ? clientId : ""),
                RedisResultStore::readStatus);
    }

    private static Optional<Status> readStatus(Reply reply) {
        String word = reply.text();
        if (word.equals("pending")) {
            return Optional.of(readPending(reply));
        }
        return Optional.ofNullable(ENDINGS.get(word)).map(ending -> readEnded(ending, reply));
    }

    private static Status readPending(Reply reply) {
        long expires = reply.number();
        OptionalLong expiresIn = expires == NO_EXPIRY
                ? OptionalLong.empty()
                : OptionalLong.of(reply.clock().nanosUntil(MILLISECONDS.toMicros(expires)));
        return new Status(
                MessageStatus.State.PENDING,
                readProgress(reply),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                expiresIn);
    }

    private static Status readEnded(MessageStatus.State ending, Reply reply) {
        Instant endedAt = Instant.ofEpochMilli(reply.number());
        Optional<MessageStatus.Progress> progress = readProgress(reply);
        Optional<String> error = Optional.of(reply.text());
        Optional<ByteBuffer> result = reply.hasMore() ? Optional.of(ByteBuffer.wrap(reply.bytes())) : Optional.empty();
        return new Status(ending, progress, result, error, Optional.of(endedAt), OptionalLong.empty());
    }

    private static Optional<MessageStatus.Progress> readProgress(Reply reply) {
        String text = reply.text();
        int space = text.indexOf(' ');
        return space < 0
                ? Optional.empty()
                : Optional.of(new Progress(Integer.parseInt(text.substring(0, space)), text.substring(space + 1)));
    }
}
