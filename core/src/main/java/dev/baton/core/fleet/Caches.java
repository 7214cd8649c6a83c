package dev.baton.core.fleet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Settings;
import dev.baton.core.lock.Locks;
import dev.baton.core.store.CacheStore;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Waits;
import dev.baton.fleet.ComputeOnce;
import dev.baton.internal.Checks;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a client's caches, and gathers its callers for each key in one {@link Flight}. */
public final class Caches {
    final CacheStore store;
    final PrimaryStatus primaries;
    final Locks locks;
    final Timing timing;
    final Callbacks callbacks;
    final Settings settings;
    final Map<CacheStore.Key, Flight> flights = new ConcurrentHashMap<>();

    private final Waits waits;

    public Caches(Stores stores, Locks locks, Timing timing, Callbacks callbacks, Waits waits, Settings settings) {
        store = stores.caches();
        primaries = stores.primaries();
        this.locks = locks;
        this.timing = timing;
        this.callbacks = callbacks;
        this.waits = waits;
        this.settings = settings;
    }

    public <T> ComputeOnce<T> cache(String name, PayloadCodec<T> codec, Duration retention, LeaseOptions options) {
        ObjectName cache = ObjectKind.CACHE.named(name);
        locks.requireUsable(options);
        checkArgument(
                options.minimumHold().isZero(),
                "The options of %s must have no minimum hold, which would keep callers from a value that is ready",
                cache);
        return new CacheHandle<>(
                this, cache, requireNonNull(codec, "codec"), Checks.period("retention", retention), options);
    }

    /** Its answer is the key's value, or the caller's turn to compute it. Cancelling it ends the wait. */
    CompletableFuture<Flight.Outcome> ask(CacheStore.Key key, Duration wait, LeaseOptions options) {
        Flight.Caller caller = new Flight.Caller(options, timing.now() + wait.toNanos());
        if (waits.admit(key, caller.outcome)) {
            while (!flights.computeIfAbsent(key, absent -> new Flight(this, key))
                    .add(caller)) {
                // That flight has just ended, and has left the map.
            }
        }
        return caller.outcome;
    }
}
