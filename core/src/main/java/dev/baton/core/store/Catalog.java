package dev.baton.core.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What is stored under one client's key prefix, for operators' tools. The server has no index of it, so a catalog walks the
 * keys of every primary, in short steps, and remembers what it found for a few seconds. One walk serves all kinds, pages and
 * threads, so keep one catalog and share it.
 *
 * <p>Its methods block, and can be interrupted. Its memory is bounded, however many keys there are. What changes during a
 * walk may be missed. A cursor that it has not made is refused with an {@link IllegalArgumentException}.
 */
public interface Catalog {
    /**
     * That a subject has usage in a window.
     *
     * @param subject empty for a shared limit
     */
    record Usage(String limiter, String subject, LimitWindow window) {}

    /** That a subject is blocked. */
    record Block(String limiter, String subject) {}

    /** Returns objects of these kinds, by name and then by kind. A deduplicator is found by its shared keys. */
    Listing<ObjectName> objects(Set<ObjectKind> kinds, ListingQuery query);

    /** Returns the locks, read-write locks and semaphores that have a line. They are few even where locks are many. */
    Listing<ObjectName> locksWaitedFor(ListingQuery query);

    /** Returns the names of objects of one kind. */
    default Listing<String> names(ObjectKind kind, ListingQuery query) {
        return objects(Set.of(kind), query).map(ObjectName::name);
    }

    /** Returns the names of all objects of a kind, for a command that prints them all. It waits for every key. */
    default List<String> names(ObjectKind kind) {
        ListingQuery query = ListingQuery.first(ListingQuery.LARGEST_PAGE).waitingForAll();
        List<String> all = new ArrayList<>();
        do {
            Listing<String> page = names(kind, query);
            all.addAll(page.items());
            query = query.after(page.next());
        } while (query.after().isPresent());
        return all;
    }

    /**
     * Has the keys walked again, for a caller that has just made or removed an object. On a large server, a question that does
     * not wait is answered from the earlier walk until the new one has ended.
     */
    void refresh();

    /** Returns the usage of one limiter or of all, by limiter and then by subject. A search looks at the subjects. */
    Listing<Usage> usage(Optional<String> limiter, ListingQuery query);

    /** Returns the blocks of all limiters, from the same walk as the objects. A search looks at the limiters. */
    Listing<Block> blocks(ListingQuery query);

    LimiterCatalog limiter(String name);

    /** Returns whether a key is one of Baton's. */
    boolean owns(String key);

    /** Returns a pattern that all Baton's keys match, as an ACL takes it. */
    String keyPattern();

    /** Returns an object's first key. */
    String keyOf(ObjectName object);
}
