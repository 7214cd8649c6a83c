package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.common.Settings;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** How a message goes to the scripts, and comes back. Its body is the number of headers, their names and values, and the payload. */
final class MessageFormat {
    // What queue/send says in place of a message's number.
    private static final long DUPLICATE = 0;
    private static final long FULL = -1;
    private static final long FULL_WITH_EXPIRED = -2;
    private static final long REPLACED = -3;
    private static final long RUNS_NEXT = -4;
    private static final long BATCH_CLOSED = -5;

    /** What a message's group adds to its share of a script's work. */
    static final int WORK_OF_A_GROUP = 12;

    /** What each of a batch, a result that is kept and a replacement adds to that. */
    static final int WORK_OF_A_FEATURE = 4;

    /** In a claim, it parts the id of the call from the time. */
    private static final char BEFORE_CLAIM_TIME = '/';

    /** By the scripts' codes. */
    private static final QueuedMessage.State[] STATES = {
        QueuedMessage.State.DELAYED, QueuedMessage.State.READY, QueuedMessage.State.IN_FLIGHT, QueuedMessage.State.DEAD
    };

    private MessageFormat() {}

    static EncodedMessage encode(Message<?> message, byte[] payload, Settings limits) {
        List<String> texts = new ArrayList<>();
        message.headers().forEach((name, value) -> Collections.addAll(texts, name, value));
        byte[] headers = Texts.join(texts);
        limits.payloadSize("payload", (long) headers.length + payload.length);
        String extras = MessageExtras.format(message);
        String settings = message.priority() + " " + message.delay().toMillis() + " "
                + message.dueTime()
                        .map(time -> Long.toString(QueueStore.dueMillis(time)))
                        .orElse("-") + " "
                + message.timeToLive().orElse(Duration.ZERO).toMillis()
                + (extras.isEmpty() ? " " : "+" + Utf8.encodedLength(extras) + " " + extras)
                + message.id().orElse("");
        byte[] body = Bytes.concat((message.headers().size() + ":").getBytes(UTF_8), headers, payload);
        return new EncodedMessage(settings, ByteBuffer.wrap(body), message.id(), workOfSending(message));
    }

    private static int workOfSending(Message<?> message) {
        return 1
                + (message.group().isPresent() ? WORK_OF_A_GROUP : 0)
                + (message.batch().isPresent() ? WORK_OF_A_FEATURE : 0)
                + (message.duplicatePolicy() != DuplicatePolicy.KEEP_FIRST ? WORK_OF_A_FEATURE : 0);
    }

    @SuppressWarnings("ByteBufferBackingArray") // it was allocated for this message, and is full
    static void write(EncodedMessage message, Request request) {
        request.arg(message.settings()).arg(message.body().array());
    }

    static QueueStore.Sent readSent(EncodedMessage message, Reply reply) {
        long number = reply.number();
        if (number == FULL || number == FULL_WITH_EXPIRED) {
            return new QueueStore.Sent(SendResult.Outcome.FULL, Optional.empty(), number == FULL_WITH_EXPIRED);
        } else if (number == BATCH_CLOSED) {
            return new QueueStore.Sent(SendResult.Outcome.BATCH_CLOSED, Optional.empty(), false);
        }
        return new QueueStore.Sent(outcomeOf(number), message.id().or(() -> Optional.of(idOf(number))), false);
    }

    private static SendResult.Outcome outcomeOf(long number) {
        if (number == DUPLICATE) {
            return SendResult.Outcome.DUPLICATE;
        } else if (number == REPLACED) {
            return SendResult.Outcome.REPLACED;
        }
        return number == RUNS_NEXT ? SendResult.Outcome.RUNS_NEXT : SendResult.Outcome.SENT;
    }

    /** Reads a count, and then each message's state, number, record and body. */
    static List<StoredMessage> readFound(Reply reply) {
        return reply.list(reply.number(), each -> read(each.oneOf(STATES), each));
    }

    static StoredMessage readDelivered(Reply reply) {
        return read(QueuedMessage.State.IN_FLIGHT, reply);
    }

    /** Returns the id of the call that has made a claim. */
    static String callIn(String claim) {
        int end = claim.indexOf(BEFORE_CLAIM_TIME);
        return end < 0 ? claim : claim.substring(0, end);
    }

    /** Returns the client that has made a claim, whose calls' ids are its own id, a dot and a number. */
    private static Optional<String> clientIn(String claim) {
        int end = claim.indexOf('.');
        return end < 0 ? Optional.empty() : Optional.of(claim.substring(0, end));
    }

    private static OptionalLong timeIn(String claim) {
        int start = claim.indexOf(BEFORE_CLAIM_TIME) + 1;
        return start == 0 ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(claim.substring(start)));
    }

    /** Reads a dead letter's time of death, and any message's number, record and body. */
    private static StoredMessage read(QueuedMessage.State state, Reply reply) {
        long diedAt = state == QueuedMessage.State.DEAD ? reply.number() : 0;
        String number = reply.text();
        ByteBuffer fields = ByteBuffer.wrap(reply.bytes());
        int priority = (int) Texts.number(fields);
        long sentAt = Texts.number(fields);
        long dueAt = Texts.number(fields);
        long unusedExpiry = Texts.number(fields);
        int attempt = (int) Texts.number(fields);
        String claim = Texts.word(fields, ' ');
        int idLength = (int) Texts.number(fields);
        long extrasLength = fields.get(fields.position() - 1) == '+' ? Texts.number(fields) : 0;
        String id = Texts.text(fields, idLength);
        Map<String, String> extras = MessageExtras.read(fields, extrasLength);
        String error = Texts.text(fields, fields.remaining());
        ByteBuffer body = ByteBuffer.wrap(reply.bytes());
        Map<String, String> headers = new LinkedHashMap<>();
        for (long left = Texts.number(body); left > 0; left--) {
            headers.put(Texts.text(body), Texts.text(body));
        }
        return new StoredMessage(
                state,
                number,
                id.isEmpty() ? idOf(number) : id,
                priority,
                Optional.ofNullable(extras.get(MessageExtras.GROUP)),
                extras.containsKey(MessageExtras.RESULT_FOR),
                extras.containsKey(MessageExtras.HELD),
                Optional.ofNullable(extras.get(MessageExtras.BATCH)),
                Optional.ofNullable(extras.get(MessageExtras.FINISHED_BATCH))
                        .map(counts -> RedisBatchStore.readFinished(counts, idOf(number))),
                sentAt,
                dueAt,
                diedAt == 0 ? OptionalLong.empty() : OptionalLong.of(diedAt),
                attempt,
                claim,
                clientIn(claim),
                timeIn(claim),
                error,
                Collections.unmodifiableMap(headers),
                body);
    }

    /** Returns the id of a message that its sender gave none. */
    static String idOf(Object number) {
        return "~" + number;
    }
}
