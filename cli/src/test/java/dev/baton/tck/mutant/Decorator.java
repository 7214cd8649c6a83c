package dev.baton.tck.mutant;

import dev.baton.spi.Backend;
import dev.baton.spi.Subscriber;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Passes everything on. A mutant overrides what it breaks. An embedded server's clock is passed on around it. */
class Decorator implements Backend, Subscriber {
    /** Sends keys and arguments with the digest or source of the call at hand. */
    interface Send extends BiFunction<List<byte[]>, List<byte[]>, CompletableFuture<List<Object>>> {}

    final Backend sound;

    Decorator(Backend sound) {
        this.sound = sound;
    }

    /** Sees each call, whether by digest or by source. */
    CompletableFuture<List<Object>> call(Send send, List<byte[]> keys, List<byte[]> args) {
        return send.apply(keys, args);
    }

    @Override
    public CompletableFuture<List<Object>> evalSha(String digest, List<byte[]> keys, List<byte[]> args) {
        return call((k, a) -> sound.evalSha(digest, k, a), keys, args);
    }

    @Override
    public CompletableFuture<List<Object>> eval(String source, List<byte[]> keys, List<byte[]> args) {
        return call((k, a) -> sound.eval(source, k, a), keys, args);
    }

    @Override
    public CompletableFuture<Void> subscribe(String channel, Consumer<byte[]> listener) {
        return ((Subscriber) sound).subscribe(channel, listener);
    }

    @Override
    public boolean mayResend() {
        return sound.mayResend();
    }

    @Override
    public void close() {
        sound.close();
    }
}
