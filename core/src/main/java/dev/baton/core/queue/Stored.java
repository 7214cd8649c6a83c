package dev.baton.core.queue;

import dev.baton.core.call.Reply;
import dev.baton.core.call.Texts;
import dev.baton.queue.QueuedMessage;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A message as a script gave it.
 *
 * @param number what the scripts know it by
 * @param claim what tells its latest delivery from every other
 * @param seenAt when the script ran, in microseconds
 */
record Stored(
        QueuedMessage.State state,
        String number,
        String id,
        int priority,
        long sentAt,
        long dueAt,
        int attempt,
        String claim,
        String error,
        Map<String, String> headers,
        ByteBuffer payload,
        long seenAt) {
    /** Reads a number, a state and a body. */
    static Stored read(QueuedMessage.State state, Reply reply) {
        String number = reply.text();
        ByteBuffer fields = ByteBuffer.wrap(reply.bytes());
        int priority = (int) Texts.number(fields);
        long sentAt = Texts.number(fields);
        long dueAt = Texts.number(fields);
        Texts.number(fields);
        int attempt = (int) Texts.number(fields);
        StringBuilder claim = new StringBuilder();
        for (byte next = fields.get(); next != ' '; next = fields.get()) {
            claim.append((char) next);
        }
        String id = Texts.text(fields);
        String error = Texts.text(fields, fields.remaining());
        ByteBuffer body = ByteBuffer.wrap(reply.bytes());
        Map<String, String> headers = new LinkedHashMap<>();
        for (long left = Texts.number(body); left > 0; left--) {
            headers.put(Texts.text(body), Texts.text(body));
        }
        return new Stored(
                state,
                number,
                id.isEmpty() ? idOf(number) : id,
                priority,
                sentAt,
                dueAt,
                attempt,
                claim.toString(),
                error,
                Collections.unmodifiableMap(headers),
                body,
                reply.micros());
    }

    /** Returns the id of a message that its sender gave none. */
    static String idOf(Object number) {
        return "~" + number;
    }
}
