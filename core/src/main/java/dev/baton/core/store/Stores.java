package dev.baton.core.store;

import dev.baton.queue.QueueOptions;
import java.time.Duration;

/** Makes the store of each family. Together they are one client's server, as the families see it. */
public interface Stores {
    /** {@code expiry} is zero for a counter that has none. Idempotency keys are kept for {@code retention}. */
    CounterStore counter(ObjectName name, Duration expiry, Duration retention);

    LedgerStore ledger(ObjectName name, Duration retention, VersionWitness witness);

    /** {@code buyerCap} is zero if there is none. */
    InventoryStore inventory(ObjectName name, Duration retention, long buyerCap, VersionWitness witness);

    VersionStore versions();

    DeduplicationStore deduplication();

    BulkDeduplicationStore bulkDeduplication(ObjectName name);

    /** Throws if two of the limits would be stored as one. */
    LimiterStore limiter(LimitSet limits);

    String formatReservation(StoredReservation reservation);

    /** Throws if the text is not one that {@link #formatReservation} gave. */
    StoredReservation parseReservation(String text);

    LockStore locks();

    RosterStore rosters();

    CacheStore caches();

    LatchStore latch(ObjectName name, int count, Duration expiry);

    QueueStore queue(ObjectName name, QueueOptions options);

    ScriptStore scripts();

    Hints hints();

    PrimaryStatus primaries();

    /** Returns a new catalog, which remembers nothing yet. */
    Catalog catalog();
}
