package dev.baton.core.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.store.CacheStore;
import dev.baton.core.store.ObjectName;
import dev.baton.fleet.ComputeOnce;
import dev.baton.internal.Checks;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** A cache's handle. It runs the application's computation and codec, on the calling thread or the executor. */
record CacheHandle<T>(Caches caches, ObjectName cache, PayloadCodec<T> codec, Duration retention, LeaseOptions options)
        implements ComputeOnce<T> {
    @Override
    public String name() {
        return cache.name();
    }

    @Override
    public T get(String key, Duration wait, Supplier<? extends T> computation) {
        CacheStore.Key entry = entry(key);
        Duration longest = Checks.delay("wait", wait);
        requireNonNull(computation, "computation");
        Flight.Outcome outcome = Blocking.await(entry, () -> caches.ask(entry, longest, options));
        if (outcome instanceof Flight.Value found) {
            return decode(entry, found.bytes());
        }
        Turn turn = (Turn) outcome;
        T value;
        byte[] bytes;
        try {
            value = computation.get();
            bytes = encode(entry, value);
        } catch (Throwable failure) {
            Blocking.join(turn.giveUp());
            throw failure;
        }
        Blocking.join(turn.store(bytes, retention));
        return value;
    }

    @Override
    public Optional<T> getIfPresent(String key) {
        CacheStore.Key entry = entry(key);
        return Blocking.join(caches.store.read(entry)).map(bytes -> decode(entry, bytes));
    }

    @Override
    public boolean forget(String key) {
        return Blocking.join(caches.store.forget(entry(key)));
    }

    @Override
    public Async<T> async() {
        return new Async<>() {
            @Override
            public CompletableFuture<T> get(
                    String key, Duration wait, Supplier<? extends CompletionStage<? extends T>> computation) {
                return start(entry(key), Checks.delay("wait", wait), requireNonNull(computation, "computation"));
            }

            @Override
            public CompletableFuture<Optional<T>> getIfPresent(String key) {
                CacheStore.Key entry = entry(key);
                return caches.callbacks.async(
                        caches.store.read(entry), found -> found.map(bytes -> decode(entry, bytes)), unwanted -> {});
            }

            @Override
            public CompletableFuture<Boolean> forget(String key) {
                return caches.callbacks.async(caches.store.forget(entry(key)));
            }
        };
    }

    @Override
    public String toString() {
        return cache.toString();
    }

    private CompletableFuture<T> start(
            CacheStore.Key entry, Duration wait, Supplier<? extends CompletionStage<? extends T>> computation) {
        Callbacks callbacks = caches.callbacks;
        CompletableFuture<Flight.Outcome> asked = caches.ask(entry, wait, options);
        CompletableFuture<T> result = new CompletableFuture<>();
        Futures.when(result, () -> asked.cancel(false));
        Futures.when(
                asked,
                outcome -> callbacks.run(() -> {
                    if (outcome instanceof Flight.Value found) {
                        Futures.when(
                                completedFuture(found.bytes()).thenApply(bytes -> decode(entry, bytes)),
                                result::complete,
                                result::completeExceptionally);
                    } else if (result.isDone()) {
                        Futures.when(((Turn) outcome).giveUp(), () -> {});
                    } else {
                        compute(entry, (Turn) outcome, computation, result);
                    }
                }),
                failure -> callbacks.run(() -> result.completeExceptionally(failure)));
        return result;
    }

    private void compute(
            CacheStore.Key entry,
            Turn turn,
            Supplier<? extends CompletionStage<? extends T>> computation,
            CompletableFuture<T> result) {
        Callbacks callbacks = caches.callbacks;
        CompletableFuture<T> computed =
                completedFuture(turn).thenCompose(any -> computation.get().<T>thenApply(value -> value));
        Futures.when(
                computed.thenApplyAsync(value -> encode(entry, value), callbacks::run),
                bytes -> Futures.when(
                        turn.store(bytes, retention), () -> callbacks.run(() -> result.complete(computed.join()))),
                failure ->
                        Futures.when(turn.giveUp(), () -> callbacks.run(() -> result.completeExceptionally(failure))));
    }

    private CacheStore.Key entry(String key) {
        return new CacheStore.Key(cache, Checks.name("key", key));
    }

    private byte[] encode(CacheStore.Key entry, T value) {
        byte[] bytes = codec.encode(requireNonNull(value, () -> "The computation of the " + entry + " returned null"));
        caches.settings.payloadSize("The value of the " + entry, bytes.length);
        return bytes;
    }

    /** Several callers may have the same bytes, so each decodes a copy. */
    private T decode(CacheStore.Key entry, byte[] bytes) {
        try {
            return requireNonNull(codec.decode(bytes.clone()), "The codec returned null");
        } catch (RuntimeException e) {
            throw new PayloadException(
                    "The codec cannot decode the value of the " + entry + ". Forget the key to compute it again", e);
        }
    }
}
