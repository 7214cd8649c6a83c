package dev.baton.core.store.redis;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.CacheStore;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The calls to the scripts {@code fleet/value}, {@code fleet/compute} and {@code fleet/forget}. */
record RedisCacheStore(CallPath path, Keyspace keys) implements CacheStore {
    // The outcomes of a begin. Any other says that it is superseded.
    private static final int BEGUN = 0;
    private static final int FOUND = 1;

    @Override
    public CompletableFuture<Optional<byte[]>> read(Key key) {
        return path.submitAlone(reading(key));
    }

    @Override
    public CompletableFuture<Optional<byte[]>> readForWait(Key key) {
        return path.sendAlone(reading(key));
    }

    @Override
    public CompletableFuture<Beginning> begin(Key key, long token, Duration lifetime) {
        Call<Beginning> call = new Call<>(
                route(Script.FLEET_COMPUTE, Route.Effect.REPEATABLE, key),
                request -> request.arg("begin").arg(lifetime.toMillis()).arg(token),
                reply -> switch ((int) reply.number()) {
                    case BEGUN -> new Begun(reply.text());
                    case FOUND -> new Found(reply.bytes());
                    default -> new Superseded();
                });
        // A claim that a failover loses only keeps a value from being stored.
        return path.sendAlone(call.unreplicatedIf(outcome -> true));
    }

    @Override
    public CompletableFuture<Boolean> extend(Key key, String attempt, Duration lifetime) {
        Call<Boolean> call = new Call<>(
                route(Script.FLEET_COMPUTE, Route.Effect.RENEWAL, key),
                request -> request.arg("extend").arg(lifetime.toMillis()).arg(attempt),
                Reply::flag);
        return path.sendAlone(call.unreplicatedIf(outcome -> true));
    }

    @Override
    public CompletableFuture<Boolean> store(Key key, String attempt, byte[] value, Duration retention) {
        Call<Boolean> call = new Call<>(
                route(Script.FLEET_COMPUTE, Route.Effect.REPEATABLE, key),
                request -> request.arg("store")
                        .arg(retention.toMillis())
                        .arg(attempt)
                        .arg(value),
                Reply::flag);
        return path.sendAlone(call.weighing(1, value.length));
    }

    @Override
    public CompletableFuture<Boolean> forget(Key key) {
        return path.submitAlone(
                new Call<>(route(Script.FLEET_FORGET, Route.Effect.WITH_RECEIPT, key), request -> {}, Reply::flag));
    }

    private Call<Optional<byte[]>> reading(Key key) {
        return new Call<>(
                route(Script.FLEET_VALUE, Route.Effect.READ, key),
                request -> {},
                reply -> reply.flag() ? Optional.of(reply.bytes()) : Optional.empty());
    }

    private Route route(Script script, Route.Effect effect, Key key) {
        return Route.of(script, effect, key, List.of(keys.key(key.cache(), key.key())));
    }
}
