package dev.baton.core.store.redis;

import com.google.common.base.Utf8;
import dev.baton.queue.DuplicatePolicy;
import dev.baton.queue.Message;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The optional fields of a message's heading and record. Any of them upgrades the queue. */
final class MessageExtras {
    static final String GROUP = "group";
    static final String RESULT_FOR = "result_for";
    static final String HELD = "held";
    static final String BATCH = "batch";
    static final String FINISHED_BATCH = "finished_batch";
    private static final String ON_DUPLICATE = "on_duplicate";
    private static final String UNIQUE_FOR = "unique_for";

    private MessageExtras() {}

    /** Returns the fields of a message's heading, or an empty text if it has none. */
    static String format(Message<?> message) {
        Map<String, String> extras = new LinkedHashMap<>();
        message.group().ifPresent(group -> extras.put(GROUP, group));
        wordOf(message.duplicatePolicy()).ifPresent(policy -> extras.put(ON_DUPLICATE, policy));
        message.uniqueFor().ifPresent(time -> extras.put(UNIQUE_FOR, Long.toString(time.toMillis())));
        message.resultKeptFor().ifPresent(time -> extras.put(RESULT_FOR, Long.toString(time.toMillis())));
        message.batch().ifPresent(batch -> extras.put(BATCH, batch));

        StringBuilder text = new StringBuilder();
        extras.forEach((name, value) -> text.append(name + "=" + Utf8.encodedLength(value) + ":" + value));
        return text.toString();
    }

    /** Reads the fields that take up the next {@code length} bytes of a record. */
    static Map<String, String> read(ByteBuffer record, long length) {
        Map<String, String> extras = new HashMap<>();
        long end = record.position() + length;
        while (record.position() < end) {
            extras.put(Texts.word(record, '='), Texts.text(record));
        }
        return extras;
    }

    private static Optional<String> wordOf(DuplicatePolicy policy) {
        return switch (policy) {
            case KEEP_FIRST -> Optional.empty();
            case REPLACE -> Optional.of("replace");
            case DEBOUNCE -> Optional.of("debounce");
            case RUN_AGAIN -> Optional.of("again");
        };
    }
}
