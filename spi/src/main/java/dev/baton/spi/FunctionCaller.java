package dev.baton.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A {@link Backend} that can call Redis Functions. Core loads their library as an {@link Administrator}. */
public interface FunctionCaller {
    /** Sends {@code FCALL}, and is in all else like {@link Backend#evalSha}. */
    CompletableFuture<List<Object>> fcall(String function, List<byte[]> keys, List<byte[]> args);
}
