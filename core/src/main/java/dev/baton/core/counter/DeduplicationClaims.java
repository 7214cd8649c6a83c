package dev.baton.core.counter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.core.async.ArrivalOrderedSet;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.store.DeduplicationStore;
import dev.baton.core.store.DeduplicationStore.Claim;
import dev.baton.core.store.DeduplicationStore.EntryKey;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The claims that one client may have written to deduplicators' keys without any caller knowing.
 *
 * <p>A call takes a key by writing a claim, which has an id of its own. If its answer never reaches the caller, the
 * claim is an orphan: it would turn every later try away, though nobody does the work. Only this client can know that,
 * so it does two things. Its next tries on the key name the orphan, and the script lets them replace it. And it removes
 * the orphan in the background, for the sake of other clients. Both are a compare-and-set on the claim, so however they
 * race, one caller gets the key.
 *
 * <p>A claim is noted before its call is sent, and is asked whether it is an orphan when that matters. Noting it on
 * failure would be too late, since the application's own reaction to the failure, a retry, may run first.
 */
public final class DeduplicationClaims {
    private static final long RETRY_PAUSE = MILLISECONDS.toNanos(100);

    // With more keys than this the pause grows, so that an outage does not keep a core busy.
    private static final int KEYS_PER_PAUSE = 250;

    // A call's deadline is only an estimate of the server's clock.
    private static final long DEADLINE_MARGIN = SECONDS.toNanos(1);

    private final DeduplicationStore store;
    private final Timing timing;
    private final Map<EntryKey, ArrivalOrderedSet<Watched>> byKey = new ConcurrentHashMap<>();

    public DeduplicationClaims(DeduplicationStore store, Timing timing) {
        this.store = store;
        this.timing = timing;
    }

    /** Returns the orphans that may be on a key. */
    List<Claim> orphans(EntryKey key) {
        ArrivalOrderedSet<Watched> known = byKey.get(key);
        return known == null
                ? List.of()
                : known.list().stream()
                        .filter(watched -> watched.isOrphan.getAsBoolean())
                        .limit(Checks.MOST_ITEMS)
                        .map(watched -> watched.claim)
                        .toList();
    }

    /**
     * Notes a claim until {@code outcome} completes, and then gives it back if it is an orphan.
     *
     * @param lifetime after how long the server has forgotten the claim by itself
     */
    void watch(EntryKey key, Claim claim, Duration lifetime, CompletableFuture<?> outcome, BooleanSupplier isOrphan) {
        watch(key, claim, lifetime, outcome, isOrphan, () -> store.giveBack(key, claim));
    }

    /** As the other, for a claim that is removed in a way of its own. */
    void watch(
            EntryKey key,
            Claim claim,
            Duration lifetime,
            CompletableFuture<?> outcome,
            BooleanSupplier isOrphan,
            Supplier<CompletableFuture<?>> giveBack) {
        Watched watched = new Watched(key, claim, isOrphan, giveBack);
        byKey.compute(key, (same, known) -> {
            ArrivalOrderedSet<Watched> claims = known == null ? new ArrivalOrderedSet<>() : known;
            claims.add(watched);
            return claims;
        });
        Futures.when(outcome, () -> {
            if (isOrphan.getAsBoolean()) {
                // Until then, a copy of the call that is still on its way could write the claim.
                long writableUntil = timing.now() + timing.callTimeout().toNanos() + DEADLINE_MARGIN;
                watched.giveBackUntilGone(writableUntil, writableUntil + lifetime.toNanos());
            } else {
                watched.forget();
            }
        });
    }

    private final class Watched {
        private final EntryKey key;
        private final Claim claim;
        private final BooleanSupplier isOrphan;
        private final Supplier<CompletableFuture<?>> giveBack;

        Watched(EntryKey key, Claim claim, BooleanSupplier isOrphan, Supplier<CompletableFuture<?>> giveBack) {
            this.key = key;
            this.claim = claim;
            this.isOrphan = isOrphan;
            this.giveBack = giveBack;
        }

        void giveBackUntilGone(long writableUntil, long expiredAt) {
            Runnable again = () -> giveBackUntilGone(writableUntil, expiredAt);
            long sent = timing.now();
            if (sent > expiredAt) {
                forget();
                return;
            }
            Futures.when(
                    giveBack.get(),
                    done -> {
                        if (sent < writableUntil) {
                            timing.timers().at(writableUntil, again);
                        } else {
                            forget();
                        }
                    },
                    failure -> timing.timers().after(RETRY_PAUSE * (1 + byKey.size() / KEYS_PER_PAUSE), again));
        }

        void forget() {
            byKey.computeIfPresent(key, (same, claims) -> {
                claims.remove(this);
                return claims.isEmpty() ? null : claims;
            });
        }
    }
}
