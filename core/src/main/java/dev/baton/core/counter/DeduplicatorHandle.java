package dev.baton.core.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.baton.OutcomeUnknownException;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.common.Ids;
import dev.baton.core.store.DeduplicationStore;
import dev.baton.core.store.DeduplicationStore.Claim;
import dev.baton.core.store.DeduplicationStore.EntryKey;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.PreparedCall;
import dev.baton.counter.Deduplicator;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A deduplicator's handle. */
public final class DeduplicatorHandle implements Deduplicator {
    private final DeduplicationStore store;
    private final DeduplicationClaims claims;
    private final Callbacks callbacks;
    private final Ids ids;
    private final ObjectName name;
    private final Duration window;
    private final @Nullable String caller;
    private final @Nullable String request;

    public DeduplicatorHandle(
            DeduplicationStore store,
            DeduplicationClaims claims,
            Callbacks callbacks,
            Ids ids,
            String name,
            Duration window) {
        this.store = store;
        this.claims = claims;
        this.callbacks = callbacks;
        this.ids = ids;
        this.name = ObjectKind.DEDUPLICATOR.named(name);
        this.window = Checks.period("window", window);
        caller = null;
        request = null;
    }

    private DeduplicatorHandle(DeduplicatorHandle shared, @Nullable String caller, @Nullable String request) {
        store = shared.store;
        claims = shared.claims;
        callbacks = shared.callbacks;
        ids = shared.ids;
        name = shared.name;
        window = shared.window;
        this.caller = caller;
        this.request = request;
    }

    @Override
    public String name() {
        return name.name();
    }

    @Override
    public boolean firstSeen(String key) {
        return Blocking.join(operations(callbacks.direct()).firstSeen(key));
    }

    @Override
    public Attempt begin(String key, Duration timeout) {
        return Blocking.join(operations(callbacks.direct()).begin(key, timeout));
    }

    @Override
    public Deduplicator forCaller(String caller) {
        checkArgument(!requireNonNull(caller, "caller").isEmpty(), "caller must not be empty");
        Checks.utf8("caller", caller);
        return new DeduplicatorHandle(this, caller, request);
    }

    @Override
    public Deduplicator forRequest(String request) {
        Checks.utf8("request", requireNonNull(request, "request"));
        return new DeduplicatorHandle(this, caller, request);
    }

    @Override
    public Async async() {
        return operations(callbacks.onExecutor());
    }

    @Override
    public String toString() {
        return name.toString();
    }

    private Async operations(ReturnKind returns) {
        return new Async() {
            @Override
            public CompletableFuture<Boolean> firstSeen(String text) {
                EntryKey key = key(text);
                Claim claim = new Claim(ids.next(), true, request);
                PreparedCall<Boolean> call =
                        store.take(key, claim, window, claims.orphans(key), (status, none) -> status == Status.STARTED);
                return take(returns, key, claim, window, call, first -> first);
            }

            @Override
            public CompletableFuture<Attempt> begin(String text, Duration timeout) {
                EntryKey key = key(text);
                Duration time = Checks.period("timeout", timeout);
                Claim claim = new Claim(ids.next(), false, request);
                PreparedCall<Attempt> call = store.take(
                        key,
                        claim,
                        time,
                        claims.orphans(key),
                        (status, result) -> new Begun(key, claim, time, status, result));
                return take(returns, key, claim, time, call, begun -> begun.status() == Status.STARTED);
            }
        };
    }

    /** Makes a call that may take a key, and sees that the key is not left taken for a caller who does not know. */
    private <T> CompletableFuture<T> take(
            ReturnKind returns,
            EntryKey key,
            Claim claim,
            Duration lifetime,
            PreparedCall<T> call,
            Predicate<T> tookKey) {
        call.ifAbandoned(late -> {
            if (tookKey.test(late)) {
                var unused = store.giveBack(key, claim);
            }
        });
        CompletableFuture<T> given = returns.give(call.answer());
        claims.watch(key, claim, lifetime, given, () -> given.isDone() && leavesOrphan(call, given, tookKey));
        var unused = call.send();
        return given;
    }

    /** Returns whether a call may have taken its key, though its caller's future has ended without saying so. */
    private static <T> boolean leavesOrphan(PreparedCall<T> call, CompletableFuture<T> given, Predicate<T> tookKey) {
        if (!call.answer().isDone() || call.answer().isCancelled()) {
            return call.withdraw();
        }
        return call.answer()
                .handle((answer, failure) -> failure != null
                        ? failure instanceof OutcomeUnknownException
                        : tookKey.test(answer) && (given.isCompletedExceptionally() || !answer.equals(given.join())))
                .join();
    }

    private EntryKey key(String text) {
        checkArgument(Checks.utf8("key", requireNonNull(text, "key")).length > 0, "key must not be empty");
        return new EntryKey(name, text, caller);
    }

    private final class Begun implements Attempt {
        private final EntryKey key;
        private final Claim claim;
        private final Duration firstTimeout;
        private final Status status;
        private final byte[] stored;

        Begun(EntryKey key, Claim claim, Duration firstTimeout, Status status, byte[] stored) {
            this.key = key;
            this.claim = claim;
            this.firstTimeout = firstTimeout;
            this.status = status;
            this.stored = stored;
        }

        @Override
        public Status status() {
            return status;
        }

        @Override
        public Optional<byte[]> result() {
            return status == Status.COMPLETED ? Optional.of(stored.clone()) : Optional.empty();
        }

        @Override
        public boolean complete(byte[] result) {
            return Blocking.join(changes(callbacks.direct()).complete(result));
        }

        @Override
        public boolean extend(Duration timeout) {
            return Blocking.join(changes(callbacks.direct()).extend(timeout));
        }

        @Override
        public void abandon() {
            Blocking.join(changes(callbacks.direct()).abandon());
        }

        @Override
        public Attempt.Async async() {
            return changes(callbacks.onExecutor());
        }

        @Override
        public String toString() {
            return status + " attempt at " + name;
        }

        private Attempt.Async changes(ReturnKind returns) {
            checkState(status == Status.STARTED, "This attempt did not start the work, which is %s", status);

            return new Attempt.Async() {
                @Override
                public CompletableFuture<Boolean> complete(byte[] result) {
                    return returns.give(store.complete(key, claim, window, result));
                }

                @Override
                public CompletableFuture<Boolean> extend(Duration timeout) {
                    return returns.give(store.extend(key, claim, Checks.period("timeout", timeout)));
                }

                @Override
                public CompletableFuture<@Nullable Void> abandon() {
                    PreparedCall<Boolean> call = store.abandon(key, claim, window);
                    Duration lifetime = Comparators.max(firstTimeout, window);
                    claims.watch(key, claim, lifetime, call.answer(), call.answer()::isCompletedExceptionally);
                    return returns.done(call.send());
                }
            };
        }
    }
}
