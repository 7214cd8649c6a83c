package dev.baton.core.store;

import dev.baton.internal.Checks;
import java.util.Locale;

/** The kinds of object that an application can name. Objects of different kinds never share anything. */
public enum ObjectKind {
    LOCK,
    RWLOCK,
    SEMAPHORE,
    ELECTION,
    LATCH,
    GROUP,
    PARTITIONS,
    /** Values that are computed once. */
    CACHE,
    /** The lock on one key of a cache. */
    COMPUTATION,
    LIMITER,
    COUNTER,
    INVENTORY,
    LEDGER,
    DEDUPLICATOR,
    BULK_DEDUPLICATOR,
    QUEUE;

    private final String word = name().toLowerCase(Locale.ROOT).replace('_', ' ');

    /** Returns what messages call it. */
    public String word() {
        return word;
    }

    /** Returns the object of this kind that an application has named, unless the name is not allowed. */
    public ObjectName named(String name) {
        return new ObjectName(this, Checks.name(word + " name", name));
    }
}
