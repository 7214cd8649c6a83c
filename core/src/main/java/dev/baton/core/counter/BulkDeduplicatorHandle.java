package dev.baton.core.counter;

import static java.util.Objects.requireNonNull;

import dev.baton.OutcomeUnknownException;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Lanes;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.common.Ids;
import dev.baton.core.store.BulkDeduplicationStore;
import dev.baton.core.store.BulkDeduplicationStore.Chunk;
import dev.baton.core.store.DeduplicationStore.Claim;
import dev.baton.core.store.DeduplicationStore.EntryKey;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.Stores;
import dev.baton.counter.BulkDeduplicator;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A bulk deduplicator's handle. */
public final class BulkDeduplicatorHandle implements BulkDeduplicator {
    /** Enough calls at once to keep the server busy, and too few to hold up the client's other calls. */
    private static final int CALLS_AT_ONCE = 4;

    private final ObjectName name;
    private final Duration window;
    private final BulkDeduplicationStore store;
    private final DeduplicationClaims claims;
    private final Callbacks callbacks;
    private final Ids ids;

    public BulkDeduplicatorHandle(
            Stores stores, DeduplicationClaims claims, Callbacks callbacks, Ids ids, String name, Duration window) {
        this.name = ObjectKind.BULK_DEDUPLICATOR.named(name);
        this.window = Checks.period("window", window);
        store = stores.bulkDeduplication(this.name);
        this.claims = claims;
        this.callbacks = callbacks;
        this.ids = ids;
    }

    @Override
    public String name() {
        return name.name();
    }

    @Override
    public List<String> firstSeen(Collection<String> keys) {
        return Blocking.join(operations(callbacks.direct()).firstSeen(keys));
    }

    @Override
    public void forget(Collection<String> keys) {
        Blocking.join(operations(callbacks.direct()).forget(keys));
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
            public CompletableFuture<List<String>> firstSeen(Collection<String> keys) {
                return new Taking(copyOf(keys)).start(returns);
            }

            @Override
            public CompletableFuture<@Nullable Void> forget(Collection<String> keys) {
                List<Chunk> chunks = store.split(copyOf(keys));
                return returns.done(Futures.recover(Lanes.forEach(chunks, CALLS_AT_ONCE, Chunk::forget), failure -> {
                    if (chunks.size() > 1) {
                        throw new OutcomeUnknownException(
                                "Some of the keys of " + name + " may have been forgotten: " + failure.getMessage(),
                                failure);
                    }
                    return Optional.empty();
                }));
            }
        };
    }

    private static List<String> copyOf(Collection<String> keys) {
        List<String> copy = new ArrayList<>(requireNonNull(keys, "keys"));
        copy.forEach(key -> requireNonNull(key, "key"));
        return copy;
    }

    /** One {@code firstSeen}. All its calls write one claim, which is given back unless the caller gets the answer. */
    private final class Taking {
        private final List<String> keys;
        private final List<Chunk> chunks;
        private final Claim claim = new Claim(ids.next(), true, null);
        private final EntryKey wholeObject = new EntryKey(name, "", null);
        private final CompletableFuture<List<String>> answer = new CompletableFuture<>();

        private final BitSet taken = new BitSet();
        private final Set<Chunk> mayHaveClaim = new LinkedHashSet<>();

        Taking(List<String> keys) {
            this.keys = keys;
            chunks = store.split(keys);
        }

        CompletableFuture<List<String>> start(ReturnKind returns) {
            CompletableFuture<List<String>> given = returns.give(answer);
            claims.watch(wholeObject, claim, window, given, () -> isOrphan(given), this::giveBack);
            CompletableFuture<Boolean> calls = Lanes.forEach(chunks, CALLS_AT_ONCE, this::take);
            Futures.when(calls, done -> answer.complete(takenKeys()), answer::completeExceptionally);
            Futures.when(answer, () -> calls.cancel(false));
            return given;
        }

        private CompletableFuture<?> take(Chunk chunk) {
            synchronized (this) {
                if (answer.isDone()) {
                    return answer;
                }
                mayHaveClaim.add(chunk);
            }
            List<String> orphans =
                    claims.orphans(wholeObject).stream().map(Claim::attemptId).toList();
            return chunk.take(claim.attemptId(), window, orphans)
                    .whenComplete((positions, failure) -> note(chunk, positions, failure));
        }

        private synchronized void note(Chunk chunk, int @Nullable [] positions, @Nullable Throwable failure) {
            if (positions != null) {
                Arrays.stream(positions).forEach(taken::set);
            }
            boolean isUnknown = failure != null && Futures.unwrap(failure) instanceof OutcomeUnknownException;
            if (!isUnknown && (positions == null || positions.length == 0)) {
                mayHaveClaim.remove(chunk);
            }
        }

        private synchronized List<String> takenKeys() {
            return taken.stream().mapToObj(keys::get).toList();
        }

        /** The application may have completed its future itself, by a timeout with a value of its own. */
        @SuppressWarnings({"ReferenceEquality", "UndefinedEquals"})
        private synchronized boolean isOrphan(CompletableFuture<List<String>> given) {
            if (!given.isDone() || (mayHaveClaim.isEmpty() && answer.isDone())) {
                return false;
            }
            return given.isCompletedExceptionally()
                    || answer.isCompletedExceptionally()
                    || !answer.isDone()
                    || given.join() != answer.join();
        }

        private CompletableFuture<?> giveBack() {
            List<Chunk> written;
            synchronized (this) {
                written = List.copyOf(mayHaveClaim);
            }
            return Lanes.forEach(written, 1, chunk -> chunk.giveBack(claim.attemptId()));
        }
    }
}
