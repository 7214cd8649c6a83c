package dev.baton.core.store.redis;

import dev.baton.core.async.Timers;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.call.CallPath;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.Optional;
import java.util.Set;

/** Finds objects by their keys. */
final class RedisCatalog implements Catalog {
    private final CallPath path;
    private final Keyspace keys;
    private final AdminCommands admin;
    private final CatalogWalks walks;

    RedisCatalog(CallPath path, Keyspace keys, AdminCommands admin, Timers clock) {
        this.path = path;
        this.keys = keys;
        this.admin = admin;
        walks = new CatalogWalks(admin, clock);
    }

    @Override
    public Listing<ObjectName> objects(Set<ObjectKind> kinds, ListingQuery query) {
        return walks.list(new ObjectScope(keys), kinds, query).map(ObjectScope::objectOf);
    }

    @Override
    public Listing<ObjectName> locksWaitedFor(ListingQuery query) {
        return walks.list(new ObjectScope(keys), Set.of(ObjectScope.OtherLists.WAITED_FOR), query)
                .map(ObjectScope::objectOf);
    }

    @Override
    public void refresh() {
        walks.refresh();
    }

    @Override
    public Listing<Usage> usage(Optional<String> limiter, ListingQuery query) {
        String start = limiter.map(ObjectKind.LIMITER::named)
                .map(keys::startOfSubjects)
                .orElseGet(() -> keys.start(ObjectKind.LIMITER));
        Listing<CatalogEntry> page = walks.list(new UsageScope(start), Set.of(UsageScope.Lists.USAGE), query);
        return page.withItems(page.items().stream()
                .flatMap(entry -> UsageScope.usageOf(entry).stream())
                .toList());
    }

    @Override
    public Listing<Block> blocks(ListingQuery query) {
        return walks.list(new ObjectScope(keys), Set.of(ObjectScope.OtherLists.BLOCKS), query)
                .map(entry -> new Block(entry.field(0), entry.field(1)));
    }

    @Override
    public LimiterCatalog limiter(String name) {
        return new RedisLimiterCatalog(path, keys, admin, walks, ObjectKind.LIMITER.named(name));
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
}
