package dev.baton.spi;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A {@link Backend} that can wait until replicas have a script's writes. */
public interface ReplicaWaiter {
    /**
     * Sends {@code EVAL} as {@link Backend#eval} does, and then {@code WAIT} on the same connection. That must not be
     * the one that other calls use, since {@code WAIT} blocks it.
     *
     * @param timeout at least a millisecond
     * @return the script's reply, with one more item: how many replicas acknowledged
     */
    CompletableFuture<List<Object>> evalAndWait(
            String source, List<byte[]> keys, List<byte[]> args, int replicas, Duration timeout);
}
