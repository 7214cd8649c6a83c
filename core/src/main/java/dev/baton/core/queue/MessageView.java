package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import dev.baton.queue.QueuedMessage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A stored message, whose payload is decoded when it is first asked for. */
class MessageView<T> implements QueuedMessage<T> {
    final OpenQueue queue;
    final StoredMessage stored;
    private final Supplier<T> payload;

    MessageView(OpenQueue queue, StoredMessage stored, PayloadCodec<T> codec) {
        this.queue = queue;
        this.stored = stored;
        payload = Suppliers.memoize(() -> {
            ByteBuffer body = stored.payload();
            byte[] bytes = new byte[body.remaining()];
            body.get(bytes);
            try {
                return requireNonNull(codec.decode(bytes), "the codec returned null");
            } catch (Throwable e) {
                // Also an Error: a payload that is nested deeply enough overflows a parser's stack.
                throw new PayloadException(
                        "Message " + stored.id() + " of " + queue + " cannot be decoded: " + StackTraces.describe(e),
                        e);
            }
        });
    }

    @Override
    public String id() {
        return stored.id();
    }

    @Override
    public T payload() {
        return payload.get();
    }

    @Override
    public Map<String, String> headers() {
        return stored.headers();
    }

    @Override
    public int priority() {
        return stored.priority();
    }

    @Override
    public Optional<String> group() {
        return stored.group();
    }

    @Override
    public State state() {
        return stored.state();
    }

    @Override
    public int attempt() {
        return stored.attempt();
    }

    @Override
    public Instant sentAt() {
        return Instant.ofEpochMilli(stored.sentAt());
    }

    @Override
    public Instant dueAt() {
        return Instant.ofEpochMilli(stored.dueAt());
    }

    @Override
    public Optional<Instant> diedAt() {
        return stored.diedAtMicros().stream()
                .mapToObj(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS))
                .findFirst();
    }

    @Override
    public Optional<String> lastError() {
        return FailureText.reasonIn(stored.error());
    }

    @Override
    public Optional<String> lastStackTrace() {
        return FailureText.stackTraceIn(stored.error());
    }

    @Override
    public Optional<String> worker() {
        return stored.claimedBy().filter(client -> state() == State.IN_FLIGHT);
    }

    @Override
    public Optional<Instant> startedAt() {
        return state() == State.IN_FLIGHT && stored.claimedAt().isPresent()
                ? Optional.of(Instant.ofEpochMilli(stored.claimedAt().getAsLong()))
                : Optional.empty();
    }

    @Override
    public boolean isResultKept() {
        return stored.isResultKept();
    }

    @Override
    public boolean hasNextRun() {
        return stored.hasNextRun();
    }

    @Override
    public Optional<String> batch() {
        return stored.batch();
    }

    @Override
    public Optional<BatchStatus> finishedBatch() {
        return stored.finishedBatch();
    }

    @Override
    public String toString() {
        return "message " + id() + " of " + queue + " at attempt " + attempt();
    }
}
