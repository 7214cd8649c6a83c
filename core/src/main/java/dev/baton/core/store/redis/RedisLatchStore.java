package dev.baton.core.store.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Route;
import dev.baton.core.store.LatchStore;
import dev.baton.core.store.ObjectName;
import dev.baton.lock.LatchStatus;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A latch's calls, to the scripts under {@code latch}. */
final class RedisLatchStore implements LatchStore {
    private static final String NO_CLIENT = "";

    private final CallPath path;
    private final String clientId;
    private final String process;
    private final Route reads;
    private final Route counts;

    RedisLatchStore(
            CallPath path,
            Keyspace keys,
            String clientId,
            String process,
            ObjectName name,
            int count,
            Duration expiry) {
        this.path = path;
        this.clientId = clientId;
        this.process = process;
        String key = keys.key(name);
        reads = new Route(
                Script.LATCH_READ,
                Route.Effect.READ,
                name,
                List.of(key, key + ":idle", key + ":waiters"),
                List.of(Integer.toString(count)));
        counts = reads.to(Script.LATCH_COUNT, Route.Effect.REPEATABLE, count, MICROSECONDS.convert(expiry));
    }

    @Override
    public CompletableFuture<Integer> countDown(String participant) {
        return path.submitAlone(call(counts, participant));
    }

    @Override
    public CompletableFuture<Integer> counted() {
        return path.submitAlone(call(reads, NO_CLIENT));
    }

    @Override
    public CompletableFuture<Integer> countedForWait(boolean wantsHint) {
        return path.sendAlone(call(reads, wantsHint ? clientId : NO_CLIENT));
    }

    @Override
    public CompletableFuture<LatchStatus> inspect() {
        Route route = reads.to(Script.LATCH_INSPECT, Route.Effect.READ);
        return path.submitAlone(new Call<>(route, request -> {}, StoredLatch::read));
    }

    private Call<Integer> call(Route route, String argument) {
        return new Call<>(route, request -> request.arg(argument).arg(process), reply -> (int) reply.number());
    }
}
