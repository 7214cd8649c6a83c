package dev.baton.core.store.redis;

import com.google.common.collect.Streams;
import dev.baton.core.async.Blocking;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds objects by their keys. */
record RedisCatalog(Keyspace keys, AdminCommands admin) implements Catalog {
    private static final String LISTING = "Listing what is stored";
    private static final Set<String> LASTING_QUEUE_PARTS =
            Set.of("", ":paused", ":limits", ":groups", RedisWorkerStore.WORKERS);

    /** An object's short-lived keys, such as receipts, may outlast it, and so do not show that it exists. */
    @Override
    public List<String> names(ObjectKind kind) {
        Stream<String> names = switch (kind) {
            case LIMITER -> usage().stream().map(Usage::limiter);
            case DEDUPLICATOR ->
                keysWithPart(kind, "")
                        .flatMap(key -> key.nameAndSubject().stream())
                        .map(Map.Entry::getKey);
            case CACHE ->
                keysWithPart(kind, "")
                        .flatMap(key -> key.nameAndSubject().stream())
                        .map(Map.Entry::getKey);
            case QUEUE ->
                find(KeyScan.literal(keys.start(kind)) + "*", key -> showsQueue(key.part()))
                        .map(found -> Keyspace.parse(found.key()))
                        .map(Keyspace.Parsed::name);
            default -> keysWithPart(kind, "").map(Keyspace.Parsed::name);
        };
        return names.distinct().sorted().toList();
    }

    @Override
    public List<Usage> usage() {
        return find(
                        KeyScan.literal(keys.start(ObjectKind.LIMITER)) + "*}:*",
                        key -> StoredLimit.usageIn(key).isPresent())
                .flatMap(found -> StoredLimit.usageIn(Keyspace.parse(found.key())).stream())
                .toList();
    }

    @Override
    public boolean forgetUsage(String limiter, String subject) {
        Predicate<Usage> isSubjects = usage -> usage.subject().equals(subject) && !usage.isShared();
        List<KeyScan.Found> own = find(
                        KeyScan.literal(keys.startOfSubjects(ObjectKind.LIMITER.named(limiter))) + "*}:*",
                        key -> StoredLimit.usageIn(key).filter(isSubjects).isPresent()
                                || LimiterKeys.isBlockOrReservations(key, subject))
                .toList();
        long removed = 0;
        for (KeyScan.Found found : own) {
            removed += (Long) command("Forgetting usage", found.primary(), "UNLINK", found.key())
                    .get(0);
        }
        return removed > 0;
    }

    @Override
    public boolean owns(String key) {
        return key.startsWith(keys.root());
    }

    @Override
    public String keyPattern() {
        return keys.root() + "*";
    }

    @Override
    public String keyOf(ObjectName object) {
        return keys.key(object);
    }

    private static boolean showsQueue(String part) {
        return LASTING_QUEUE_PARTS.contains(part) || part.startsWith(RedisScheduleStore.NEXT_TICK);
    }

    private Stream<Keyspace.Parsed> keysWithPart(ObjectKind kind, String part) {
        return find(
                        KeyScan.literal(keys.start(kind)) + "*}" + part,
                        key -> key.part().equals(part))
                .map(found -> Keyspace.parse(found.key()));
    }

    /** Returns the keys that match and are wanted, in order, each once. */
    private Stream<KeyScan.Found> find(String pattern, Predicate<Keyspace.Parsed> isWanted) {
        return Streams.stream(new KeyScan(admin, LISTING, pattern))
                .flatMap(List::stream)
                .filter(found -> isWanted.test(Keyspace.parse(found.key())))
                .distinct()
                .sorted(Comparator.comparing(KeyScan.Found::key));
    }

    private List<Object> command(String what, String primary, String... words) {
        return Blocking.join(admin.onOne(what, primary, List.of(words)));
    }
}
