package dev.baton.core.store;

import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A message as a {@link QueueStore} has encoded it, which only that store reads.
 *
 * @param id the id that its sender gave it
 * @param work its share of a script's work, which is 1 for a plain message
 */
public record EncodedMessage(String settings, ByteBuffer body, Optional<String> id, int work) {
    /** Returns about how many bytes it takes on the way to the server. */
    public int size() {
        return body.capacity() + settings.length();
    }
}
