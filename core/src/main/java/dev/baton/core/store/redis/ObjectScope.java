package dev.baton.core.store.redis;

import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** All keys, read as a list of objects for each {@link ObjectKind}. */
record ObjectScope(Keyspace keys) implements CatalogScope {
    /** An empty queue may still be upgraded, paused, limited or waited on, or have results, workers or recent work. */
    private static final Set<String> QUEUE_PARTS =
            Set.of("", ":idle", ":paused", ":limits", ":groups", ":kept", ":throughput", RedisWorkerStore.WORKERS);

    enum OtherLists {
        /** Each entry is a limiter and a subject. */
        BLOCKS,
        /** The locks that have a line. */
        WAITED_FOR
    }

    /** Of an inventory or a ledger that the server has lost altogether, only the version is left, which says so. */
    private static final Set<String> JOURNALED_PARTS = Set.of("", ":journal", ":version");

    private static final Set<ObjectKind> LOCKS = Set.of(ObjectKind.LOCK, ObjectKind.RWLOCK, ObjectKind.SEMAPHORE);

    static ObjectName objectOf(CatalogEntry entry) {
        return new ObjectName(ObjectKind.valueOf(entry.field(1)), entry.field(0));
    }

    @Override
    public String startOfKeys(Set<Enum<?>> lists) {
        return lists.size() == 1 && lists.iterator().next() instanceof ObjectKind kind ? keys.start(kind) : keys.root();
    }

    @Override
    public void read(String key, BiConsumer<Enum<?>, CatalogEntry> found) {
        keys.kindOf(key).ifPresent(kind -> read(kind, Keyspace.parse(key), found));
    }

    private static void read(ObjectKind kind, Keyspace.Parsed key, BiConsumer<Enum<?>, CatalogEntry> found) {
        if (LOCKS.contains(kind)
                && key.part().equals(RedisLockStore.LINE)
                && !key.name().isEmpty()) {
            found.accept(OtherLists.WAITED_FOR, CatalogEntry.of(key.name(), kind.name()));
        }
        nameShownBy(kind, key).filter(name -> !name.isEmpty()).ifPresent(name -> {
            found.accept(kind, CatalogEntry.of(name, kind.name()));
            if (kind == ObjectKind.LIMITER) {
                LimiterKeys.blockedSubject(key)
                        .ifPresent(subject -> found.accept(OtherLists.BLOCKS, CatalogEntry.of(name, subject)));
            }
        });
    }

    /** An object's short-lived keys, such as receipts, may outlast it, and so do not show that it exists. */
    private static Optional<String> nameShownBy(ObjectKind kind, Keyspace.Parsed key) {
        boolean showsObject = switch (kind) {
            case QUEUE -> QUEUE_PARTS.contains(key.part()) || key.part().startsWith(RedisScheduleStore.NEXT_TICK);
            case LIMITER, BULK_DEDUPLICATOR -> !key.isReceipt();
            case INVENTORY, LEDGER -> JOURNALED_PARTS.contains(key.part());
            case LATCH -> key.part().isEmpty() || key.part().equals(":idle");
            default -> key.part().isEmpty();
        };
        if (!showsObject) {
            return Optional.empty();
        }
        return switch (kind) {
            case LIMITER, DEDUPLICATOR, CACHE -> key.nameAndSubject().map(Map.Entry::getKey);
            default -> Optional.of(key.name());
        };
    }
}
