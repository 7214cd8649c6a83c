package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import dev.baton.UnavailableException;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.common.Settings;
import dev.baton.core.store.DeduplicationStore;
import dev.baton.core.store.PreparedCall;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.KeyReusedException;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Deduplicators' calls, to the scripts {@code dedup/write} and {@code dedup/give_back}. */
record RedisDeduplicationStore(CallPath path, Keyspace keys, Settings settings) implements DeduplicationStore {
    private static final byte[] NO_RESULT = {};

    /** In bytes. It is a part of the stored format. */
    private static final int LONGEST_PLAIN_KEY = 1024;

    /** By the script's codes. Those that follow are no status. */
    private static final List<Deduplicator.Status> STATUSES =
            List.of(Deduplicator.Status.STARTED, Deduplicator.Status.RUNNING, Deduplicator.Status.COMPLETED);

    private static final int KEY_REUSED = 3;
    private static final int RESULT_GONE = 4;
    private static final int OTHER_REQUEST = 5;

    @Override
    public <T> PreparedCall<T> take(
            EntryKey key,
            Claim claim,
            Duration time,
            List<Claim> orphans,
            BiFunction<Deduplicator.Status, byte[], T> toAnswer) {
        String action = claim.isComplete() ? "first" : "begin";
        Consumer<Request> encode = request -> {
            request.arg(action)
                    .arg(claim.attemptId())
                    .arg(time.toMillis())
                    .arg(NO_RESULT)
                    .arg(fingerprint(claim));
            orphans.forEach(orphan -> request.arg(text(orphan)));
        };
        return new UnsentCall<>(write(key, claim, encode, toAnswer), path::submitAlone);
    }

    @Override
    public CompletableFuture<Boolean> complete(EntryKey key, Claim claim, Duration window, byte[] result) {
        int size = settings.payloadSize("result", result.length);
        return path.submitAlone(
                change(key, "complete", claim, window, result.clone()).weighing(1, size));
    }

    @Override
    public CompletableFuture<Boolean> extend(EntryKey key, Claim claim, Duration timeout) {
        return path.submitAlone(change(key, "extend", claim, timeout, NO_RESULT));
    }

    @Override
    public PreparedCall<Boolean> abandon(EntryKey key, Claim claim, Duration window) {
        return new UnsentCall<>(change(key, "abandon", claim, window, NO_RESULT), path::submitAlone);
    }

    @Override
    public CompletableFuture<?> giveBack(EntryKey key, Claim claim) {
        Route route = route(Script.DEDUP_GIVE_BACK, Route.Effect.REPEATABLE, key, false);
        return path.sendAlone(new Call<>(route, request -> request.arg(text(claim)), reply -> true));
    }

    /** Its answer is whether it took effect. */
    private Call<Boolean> change(EntryKey key, String action, Claim claim, Duration time, byte[] result) {
        return write(
                key,
                claim,
                request -> request.arg(action)
                        .arg(claim.attemptId())
                        .arg(time.toMillis())
                        .arg(result)
                        .arg(fingerprint(claim)),
                (status, none) -> status == Deduplicator.Status.STARTED);
    }

    private <T> Call<T> write(
            EntryKey key, Claim claim, Consumer<Request> encode, BiFunction<Deduplicator.Status, byte[], T> toAnswer) {
        return new Call<>(
                route(Script.DEDUP_WRITE, Route.Effect.WITH_RECEIPT, key, claim.request() != null), encode, reply -> {
                    int code = (int) reply.number();
                    byte[] result = reply.bytes();
                    if (code == KEY_REUSED) {
                        throw new KeyReusedException(
                                "A key of " + key.deduplicator()
                                        + " is in use both for a caller and without one, so this call may be a repeat or another's request."
                                        + " If the key stands for the same work whoever sends it, share it between all callers");
                    } else if (code == OTHER_REQUEST) {
                        throw new KeyReusedException("A key of " + key.deduplicator()
                                + " has been used for another request. Give each request a key of its own");
                    } else if (code == RESULT_GONE) {
                        throw new UnavailableException(
                                "A call on " + key.deduplicator() + " did not happen: its reply was lost,"
                                        + " and the result that it had found has expired since. Try again");
                    }
                    return toAnswer.apply(STATUSES.get(code), result);
                });
    }

    /** A caller's own key has only a hash of the caller, which may be a secret. The shared key follows it. */
    private Route route(Script script, Route.Effect effect, EntryKey key, boolean withRequest) {
        String shared = Utf8.encodedLength(key.key()) > LONGEST_PLAIN_KEY
                ? keys.hashedKey(key.deduplicator(), key.key())
                : keys.key(key.deduplicator(), key.key());
        String caller = key.caller();
        List<String> all = new ArrayList<>(List.of(shared));
        if (caller != null) {
            all.add(0, shared + ":caller:" + Hashing.sha256().hashString(caller, UTF_8));
        }
        if (withRequest) {
            all.add(all.get(0) + ":request");
        }
        return Route.of(script, effect, key.deduplicator(), all);
    }

    private static String fingerprint(Claim claim) {
        String request = claim.request();
        return request == null
                ? ""
                : Hashing.sha256().hashString(request, UTF_8).toString();
    }

    private static String text(Claim claim) {
        return (claim.isComplete() ? "c " : "r ") + claim.attemptId();
    }
}
