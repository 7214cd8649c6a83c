package dev.baton.core.client;

import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.ConnectionState;
import dev.baton.core.async.Environment;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Settings;
import dev.baton.core.counter.BulkDeduplicatorHandle;
import dev.baton.core.counter.CounterHandle;
import dev.baton.core.counter.DeduplicationClaims;
import dev.baton.core.counter.DeduplicatorHandle;
import dev.baton.core.counter.Inventories;
import dev.baton.core.counter.Ledgers;
import dev.baton.core.counter.Versions;
import dev.baton.core.fleet.Caches;
import dev.baton.core.fleet.Rosters;
import dev.baton.core.limit.Limiters;
import dev.baton.core.lock.Latches;
import dev.baton.core.lock.Locks;
import dev.baton.core.queue.Queues;
import dev.baton.core.queue.Workers;
import dev.baton.core.script.ScriptsHandle;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.RosterStore;
import dev.baton.core.store.Stores;
import dev.baton.counter.BulkDeduplicator;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.fleet.ComputeOnce;
import dev.baton.fleet.Group;
import dev.baton.fleet.Partitions;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.DistributedSemaphore;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.script.Scripts;
import dev.baton.spi.Backend;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Joins the families to their stores. */
public final class Client implements Baton {
    final ClientParts parts;
    private final Locks locks;
    private final Latches latches;
    private final Rosters rosters;
    private final Caches caches;
    private final Limiters limiters;
    private final DeduplicationClaims claims;
    private final Inventories inventories;
    private final Ledgers ledgers;
    private final Queues queues;
    private final Scripts scripts;
    private final Shutdown shutdown;

    Client(ClientParts parts) {
        this.parts = parts;
        Stores stores = parts.stores;
        Timing timing = parts.timing;
        locks = new Locks(stores, timing, parts.callbacks, parts.waits, parts.events, parts.ids, parts.lifecycle);
        latches = new Latches(stores, timing, parts.callbacks, parts.waits);
        rosters = new Rosters(
                stores, locks, timing, parts.callbacks, parts.waits, parts.events, parts.ids, parts.lifecycle);
        caches = new Caches(stores, locks, timing, parts.callbacks, parts.waits, parts.settings);
        limiters = new Limiters(stores, timing, parts.callbacks, parts.waits, parts.events, parts.ids, parts.lifecycle);
        claims = new DeduplicationClaims(stores.deduplication(), timing);
        Versions versions = new Versions(
                stores.versions(),
                stores.primaries(),
                timing.realTime(),
                parts.events,
                parts.settings.acceptedLosses());
        inventories = new Inventories(stores, parts.callbacks, timing, versions);
        ledgers = new Ledgers(stores, parts.callbacks, timing, versions);
        Workers workers = new Workers(timing, parts.handlerTasks, parts.lifecycle);
        queues = new Queues(stores, parts.callbacks, timing, parts.waits, parts.events, parts.lifecycle, workers);
        scripts = new ScriptsHandle(stores.scripts(), parts.callbacks, parts.settings);
        shutdown = new Shutdown(parts, locks, rosters, limiters, workers, queues);
    }

    /** Starts a client and does not wait for its server, which may be down. Nothing in this blocks. */
    public static Client start(Backend backend, Settings settings, Environment environment) {
        ClientParts parts = new ClientParts(backend, settings, environment);
        Client client = new Client(parts);
        Futures.when(parts.startListening(), () -> {});
        Futures.when(parts.startWatching(), () -> {});
        return client;
    }

    /** Returns a new catalog of what is stored under a client's key prefix, for Baton's own tools. */
    public static Catalog catalogOf(Baton baton) {
        return ((Client) baton).parts.stores.catalog();
    }

    /** Returns the members of a group or of partitions, for Baton's own tools, which do not know the number of partitions. */
    public static CompletableFuture<RosterStore.Listing> rosterOf(Baton baton, ObjectName roster) {
        return ((Client) baton).parts.stores.rosters().inspect(roster);
    }

    @Override
    public DistributedLock lock(String name, LeaseOptions options) {
        return locks.lock(List.of(requireNonNull(name, "lock name")), options);
    }

    @Override
    public DistributedLock multiLock(Collection<String> names, LeaseOptions options) {
        return locks.lock(names, options);
    }

    @Override
    public DistributedReadWriteLock readWriteLock(String name, LeaseOptions options) {
        return locks.readWriteLock(name, options);
    }

    @Override
    public DistributedSemaphore semaphore(String name, int capacity, LeaseOptions options) {
        return locks.semaphore(name, capacity, options);
    }

    @Override
    public LeaderElection election(String name, LeaseOptions options) {
        return locks.election(name, options);
    }

    @Override
    public DistributedLatch latch(String name, int count, Duration expiry) {
        return latches.latch(name, count, expiry);
    }

    @Override
    public Group group(String name, LeaseOptions options) {
        return rosters.group(name, options);
    }

    @Override
    public Partitions partitions(String name, int count, LeaseOptions options) {
        return rosters.partitions(name, count, options);
    }

    @Override
    public <T> ComputeOnce<T> computeOnce(
            String name, PayloadCodec<T> codec, Duration retention, LeaseOptions options) {
        return caches.cache(name, codec, retention, options);
    }

    @Override
    public Optional<Lease> importLease(String text) {
        return locks.importLease(text);
    }

    @Override
    public List<Lease> currentLeases() {
        return locks.currentLeases();
    }

    @Override
    public RateLimiter limiter(String name, List<Limit> limits) {
        return limiters.limiter(name, limits);
    }

    @Override
    public Reservation importReservation(String text) {
        return limiters.importReservation(text);
    }

    @Override
    public DistributedCounter counter(String name) {
        return new CounterHandle(parts.stores, parts.callbacks, parts.timing, name);
    }

    @Override
    public Inventory inventory(String name) {
        return inventories.inventory(name);
    }

    @Override
    public Ledger ledger(String name) {
        return ledgers.ledger(name);
    }

    @Override
    public BulkDeduplicator bulkDeduplicator(String name, Duration window) {
        return new BulkDeduplicatorHandle(parts.stores, claims, parts.callbacks, parts.ids, name, window);
    }

    @Override
    public Deduplicator deduplicator(String name, Duration window) {
        return new DeduplicatorHandle(parts.stores.deduplication(), claims, parts.callbacks, parts.ids, name, window);
    }

    @Override
    public <T> WorkQueue<T> queue(String name, PayloadCodec<T> codec, QueueOptions options) {
        return queues.queue(name, codec, options);
    }

    @Override
    public Scripts scripts() {
        return scripts;
    }

    @Override
    public ConnectionState state() {
        return parts.tracker.state();
    }

    @Override
    public Async async() {
        return locks::importLeaseAsync;
    }

    @Override
    public void close() {
        shutdown.run();
    }

    @Override
    public String toString() {
        return "Baton at " + parts.settings.server();
    }
}
