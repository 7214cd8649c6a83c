package dev.baton.simulation;

import dev.baton.lua.Script;
import dev.baton.spi.Backend;
import dev.baton.spi.MultiSlotCaller;
import dev.baton.spi.Subscriber;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A driver that sends over the simulated network. It never completes a future on the calling thread. */
record SimulatedBackend(Network network, ClientProcess client, boolean mayResend)
        implements Backend, Subscriber, MultiSlotCaller {
    private static final Map<String, String> DIGESTS = new ConcurrentHashMap<>();

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return network.send(new Request(this, digest, null, keys, args));
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return network.send(new Request(this, DIGESTS.computeIfAbsent(source, Script::digestOf), source, keys, args));
    }

    @Override
    public CompletableFuture<@Nullable Void> subscribe(String channel, Consumer<byte[]> listener) {
        return network.subscribe(client, channel, listener);
    }

    @Override
    public OptionalLong connectionNumber() {
        return OptionalLong.of(client.connectionNumber());
    }

    @Override
    public CompletableFuture<Boolean> isDirect() {
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public void close() {}
}
