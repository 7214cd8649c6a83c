package dev.baton.core.store;

import dev.baton.queue.QueuedMessage;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A message as the server has it. Its times are milliseconds on the server's clock.
 *
 * @param number what the scripts know it by
 * @param claim what tells its latest delivery from every other
 * @param claimedAt when that delivery was made, unless it is settled or version 0.1 made it
 */
public record StoredMessage(
        QueuedMessage.State state,
        String number,
        String id,
        int priority,
        Optional<String> group,
        long sentAt,
        long dueAt,
        int attempt,
        String claim,
        OptionalLong claimedAt,
        String error,
        Map<String, String> headers,
        ByteBuffer payload) {}
