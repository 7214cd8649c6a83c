package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.core.store.ResultStore;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import java.time.Instant;
import java.util.Optional;

/** A message's stored status, whose result is decoded when it is asked for. */
final class StatusView implements MessageStatus {
    private final OpenQueue queue;
    private final String id;
    private final ResultStore.Status stored;

    StatusView(OpenQueue queue, String id, ResultStore.Status stored) {
        this.queue = queue;
        this.id = id;
        this.stored = stored;
    }

    @Override
    public State state() {
        return stored.state();
    }

    @Override
    public Optional<Progress> progress() {
        return stored.progress();
    }

    @Override
    public <R> Optional<R> result(PayloadCodec<R> codec) {
        requireNonNull(codec, "codec");
        return stored.result().map(result -> {
            byte[] bytes = new byte[result.remaining()];
            result.duplicate().get(bytes);
            try {
                return requireNonNull(codec.decode(bytes), "the codec returned null");
            } catch (RuntimeException e) {
                throw new PayloadException(
                        "The result of message " + id + " of " + queue + " cannot be decoded: "
                                + StackTraces.describe(e),
                        e);
            }
        });
    }

    @Override
    public Optional<String> error() {
        return stored.error().flatMap(FailureText::reasonIn);
    }

    @Override
    public Optional<Instant> endedAt() {
        return stored.endedAt();
    }

    @Override
    public String toString() {
        return "message " + id + " of " + queue + ": " + state();
    }
}
