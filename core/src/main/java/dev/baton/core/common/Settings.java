package dev.baton.core.common;

import dev.baton.BatonListener;
import dev.baton.BatonTracer;
import dev.baton.DataLoss;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a client was built with.
 *
 * @param server how messages name the server and the backend, with no password
 */
public record Settings(
        String server,
        String keyPrefix,
        Duration callTimeout,
        int maxPendingCalls,
        int maxPayloadBytes,
        boolean functions,
        Combining combining,
        Set<DataLoss> acceptedLosses,
        @Nullable BatonListener listener,
        @Nullable BatonTracer tracer,
        @Nullable Executor executor) {
    /** Returns the size of a payload, unless it is too large. */
    public int payloadSize(String what, long bytes) {
        if (bytes > maxPayloadBytes) {
            throw new IllegalArgumentException(
                    what + " is " + bytes + " bytes long, and maxPayloadBytes is " + maxPayloadBytes);
        }
        return (int) bytes;
    }
}
