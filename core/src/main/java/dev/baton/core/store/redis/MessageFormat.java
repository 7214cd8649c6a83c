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
import dev.baton.queue.Message;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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

    /** What a message's group adds to its share of a script's work. */
    static final int WORK_OF_A_GROUP = 3;

    /** In a claim, it parts the id of the call from the time. */
    private static final char BEFORE_CLAIM_TIME = '/';

    // The names of a record's optional fields.
    private static final String GROUP = "group";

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
        String extras = formatExtras(extrasOf(message));
        String settings = message.priority() + " " + message.delay().toMillis() + " "
                + message.dueTime()
                        .map(time -> Long.toString(QueueStore.dueMillis(time)))
                        .orElse("-") + " "
                + message.timeToLive().orElse(Duration.ZERO).toMillis()
                + (extras.isEmpty() ? " " : "+" + Utf8.encodedLength(extras) + " " + extras)
                + message.id().orElse("");
        byte[] body = Bytes.concat((message.headers().size() + ":").getBytes(UTF_8), headers, payload);
        int work = 1 + (message.group().isPresent() ? WORK_OF_A_GROUP : 0);
        return new EncodedMessage(settings, ByteBuffer.wrap(body), message.id(), work);
    }

    /** Returns the optional fields of a message's record. Any of them upgrades the queue. */
    private static Map<String, String> extrasOf(Message<?> message) {
        Map<String, String> extras = new LinkedHashMap<>();
        message.group().ifPresent(group -> extras.put(GROUP, group));
        return extras;
    }

    private static String formatExtras(Map<String, String> extras) {
        StringBuilder text = new StringBuilder();
        extras.forEach((name, value) -> text.append(name + "=" + Utf8.encodedLength(value) + ":" + value));
        return text.toString();
    }

    private static Map<String, String> readExtras(ByteBuffer fields, long length) {
        Map<String, String> extras = new HashMap<>();
        long end = fields.position() + length;
        while (fields.position() < end) {
            extras.put(Texts.word(fields, '='), Texts.text(fields));
        }
        return extras;
    }

    @SuppressWarnings("ByteBufferBackingArray") // it was allocated for this message, and is full
    static void write(EncodedMessage message, Request request) {
        request.arg(message.settings()).arg(message.body().array());
    }

    static QueueStore.Sent readSent(EncodedMessage message, Reply reply) {
        long number = reply.number();
        if (number == FULL || number == FULL_WITH_EXPIRED) {
            return new QueueStore.Sent(SendResult.Outcome.FULL, Optional.empty(), number == FULL_WITH_EXPIRED);
        }
        return new QueueStore.Sent(
                number == DUPLICATE ? SendResult.Outcome.DUPLICATE : SendResult.Outcome.SENT,
                message.id().or(() -> Optional.of(idOf(number))),
                false);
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

    private static OptionalLong timeIn(String claim) {
        int start = claim.indexOf(BEFORE_CLAIM_TIME) + 1;
        return start == 0 ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(claim.substring(start)));
    }

    /** Reads a message's number, its record and its body. */
    private static StoredMessage read(QueuedMessage.State state, Reply reply) {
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
        Map<String, String> extras = readExtras(fields, extrasLength);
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
                Optional.ofNullable(extras.get(GROUP)),
                sentAt,
                dueAt,
                attempt,
                claim,
                timeIn(claim),
                error,
                Collections.unmodifiableMap(headers),
                body);
    }

    /** Returns the id of a message that its sender gave none. */
    private static String idOf(Object number) {
        return "~" + number;
    }
}
