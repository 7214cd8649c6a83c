package dev.baton.core.store;

import dev.baton.queue.BatchStatus;
import dev.baton.queue.QueuedMessage;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A message as the server has it. Its times are milliseconds on the server's clock.
 *
 * @param number what the scripts know it by
 * @param finishedBatch the batch that it is the follow-up of
 * @param diedAtMicros when it joined the dead letters, in microseconds
 * @param claim what tells its latest delivery from every other
 * @param claimedBy the client that has that delivery, unless it is settled
 * @param claimedAt when that delivery was made, unless it is settled or version 0.1 made it
 */
public record StoredMessage(
        QueuedMessage.State state,
        String number,
        String id,
        int priority,
        Optional<String> group,
        boolean isResultKept,
        boolean hasNextRun,
        Optional<String> batch,
        Optional<BatchStatus> finishedBatch,
        long sentAt,
        long dueAt,
        OptionalLong diedAtMicros,
        int attempt,
        String claim,
        Optional<String> claimedBy,
        OptionalLong claimedAt,
        String error,
        Map<String, String> headers,
        ByteBuffer payload) {}
