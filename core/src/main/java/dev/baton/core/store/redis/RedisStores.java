package dev.baton.core.store.redis;

import com.google.common.cache.CacheBuilder;
import dev.baton.core.async.Timers;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.call.CallPath;
import dev.baton.core.common.Settings;
import dev.baton.core.store.BulkDeduplicationStore;
import dev.baton.core.store.CacheStore;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.CounterStore;
import dev.baton.core.store.DeduplicationStore;
import dev.baton.core.store.Hints;
import dev.baton.core.store.InventoryStore;
import dev.baton.core.store.LatchStore;
import dev.baton.core.store.LedgerStore;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.LockStore;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.RosterStore;
import dev.baton.core.store.ScriptStore;
import dev.baton.core.store.StoredReservation;
import dev.baton.core.store.Stores;
import dev.baton.core.store.VersionStore;
import dev.baton.core.store.VersionWitness;
import dev.baton.queue.QueueOptions;
import dev.baton.spi.Backend;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;

/** Makes the store of each family, on one client's call path. */
public final class RedisStores implements Stores {
    private static final int MOST_FENCED_LEDGERS = 10_000;

    private final CallPath path;
    private final Keyspace keys;
    private final AdminCommands admin;
    private final Timers clock;
    private final Backend backend;
    private final Settings settings;
    private final String clientId;
    private final String process;
    private final Set<String> limitWarnings = DeclaredLimits.newWarnings();
    private final Hints hints;
    private final PrimaryStatus primaries;
    private final Set<ObjectName> fencedLedgers = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(MOST_FENCED_LEDGERS)
            .<ObjectName, Boolean>build()
            .asMap());

    public RedisStores(
            CallPath path,
            Keyspace keys,
            AdminCommands admin,
            Timers clock,
            Backend backend,
            Settings settings,
            String clientId,
            String process,
            Hints hints,
            PrimaryStatus primaries) {
        this.path = path;
        this.keys = keys;
        this.admin = admin;
        this.clock = clock;
        this.backend = backend;
        this.settings = settings;
        this.clientId = clientId;
        this.process = process;
        this.hints = hints;
        this.primaries = primaries;
    }

    @Override
    public CounterStore counter(ObjectName name, Duration expiry, Duration retention) {
        return new RedisCounterStore(path, keys, name, expiry, retention);
    }

    @Override
    public LedgerStore ledger(ObjectName name, Duration retention, VersionWitness witness) {
        return new RedisLedgerStore(path, keys, name, retention, witness, fencedLedgers);
    }

    @Override
    public InventoryStore inventory(ObjectName name, Duration retention, long buyerCap, VersionWitness witness) {
        return new RedisInventoryStore(path, keys, name, retention, buyerCap, witness);
    }

    @Override
    public VersionStore versions() {
        return new RedisVersionStore(path, keys);
    }

    @Override
    public BulkDeduplicationStore bulkDeduplication(ObjectName name) {
        return new RedisBulkDeduplicationStore(path, keys, name);
    }

    @Override
    public DeduplicationStore deduplication() {
        return new RedisDeduplicationStore(path, keys, settings);
    }

    @Override
    public LimiterStore limiter(LimitSet limits) {
        return new RedisLimiterStore(path, keys, admin, limits);
    }

    @Override
    public String formatReservation(StoredReservation reservation) {
        return ReservationFormat.format(reservation);
    }

    @Override
    public StoredReservation parseReservation(String text) {
        return ReservationFormat.parse(text);
    }

    @Override
    public LockStore locks() {
        return new RedisLockStore(path, keys, backend, clientId, TicketIds.suffix(process));
    }

    @Override
    public RosterStore rosters() {
        return new RedisRosterStore(path, keys, process);
    }

    @Override
    public CacheStore caches() {
        return new RedisCacheStore(path, keys);
    }

    @Override
    public LatchStore latch(ObjectName name, int count, Duration expiry) {
        return new RedisLatchStore(path, keys, clientId, process, name, count, expiry);
    }

    @Override
    public QueueStore queue(ObjectName name, QueueOptions options) {
        return new RedisQueueStore(
                QueueRoutes.of(path, keys, name),
                keys,
                settings,
                clientId,
                options,
                new DeclaredLimits(name, options, limitWarnings));
    }

    @Override
    public ScriptStore scripts() {
        return new RedisScriptStore(path, keys, admin, backend);
    }

    @Override
    public Hints hints() {
        return hints;
    }

    @Override
    public PrimaryStatus primaries() {
        return primaries;
    }

    @Override
    public Catalog catalog() {
        return new RedisCatalog(path, keys, admin, clock);
    }
}
