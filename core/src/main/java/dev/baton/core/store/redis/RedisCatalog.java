package dev.baton.core.store.redis;

import com.google.common.collect.Streams;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Timers;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds objects by their keys. */
final class RedisCatalog implements Catalog {
    private final Keyspace keys;
    private final AdminCommands admin;
    private final CatalogWalks walks;

    RedisCatalog(Keyspace keys, AdminCommands admin, Timers clock) {
        this.keys = keys;
        this.admin = admin;
        walks = new CatalogWalks(admin, clock);
    }

    @Override
    public Listing<ObjectName> objects(Set<ObjectKind> kinds, ListingQuery query) {
        return walks.list(new ObjectScope(keys), kinds, query).map(ObjectScope::objectOf);
    }

    @Override
    public void refresh() {
        walks.refresh();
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

    /** Returns the keys that match and are wanted, in order, each once. */
    private Stream<KeyScan.Found> find(String pattern, Predicate<Keyspace.Parsed> isWanted) {
        return Streams.stream(new KeyScan(admin, CatalogWalk.WHAT, pattern))
                .flatMap(List::stream)
                .filter(found -> isWanted.test(Keyspace.parse(found.key())))
                .distinct()
                .sorted(Comparator.comparing(KeyScan.Found::key));
    }

    private List<Object> command(String what, String primary, String... words) {
        return Blocking.join(admin.onOne(what, primary, List.of(words)));
    }
}
