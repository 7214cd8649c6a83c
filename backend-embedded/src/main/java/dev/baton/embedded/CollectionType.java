package dev.baton.embedded;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A type of value whose key exists only while it has members. A missing key reads as an empty one. */
record CollectionType<C>(String name, Class<? super C> javaType, Supplier<C> empty, Predicate<C> isEmpty) {
    static final CollectionType<Map<String, String>> HASH =
            new CollectionType<>("hash", Map.class, LinkedHashMap::new, Map::isEmpty);
    static final CollectionType<List<String>> LIST =
            new CollectionType<>("list", List.class, ArrayList::new, List::isEmpty);
    static final CollectionType<Set<String>> SET =
            new CollectionType<>("set", Set.class, LinkedHashSet::new, Set::isEmpty);
    static final CollectionType<SortedSet> SORTED_SET =
            new CollectionType<>("zset", SortedSet.class, SortedSet::new, SortedSet::isEmpty);

    /** Returns what {@code TYPE} says of a stored value. */
    static String nameOf(Object value) {
        return List.of(HASH, LIST, SET, SORTED_SET).stream()
                .filter(type -> type.javaType.isInstance(value))
                .map(CollectionType::name)
                .findAny()
                .orElse("string");
    }

    @SuppressWarnings("unchecked") // Only `update` stores a value of this Java type.
    C read(Store store, String key) {
        Object stored = store.get(key, javaType);
        return stored == null ? empty.get() : (C) stored;
    }

    @Nullable
    Object update(Store store, String key, Function<C, @Nullable Object> change) {
        C collection = read(store, key);
        Object reply = change.apply(collection);
        if (isEmpty.test(collection)) {
            store.remove(key);
        } else {
            store.put(key, collection);
        }
        return reply;
    }

    /** Makes a command that looks at its key before its other arguments. */
    CommandTable.Handler command(CommandTable.CollectionHandler<C> handler) {
        return (store, args) -> update(store, args.next(), collection -> handler.run(collection, args));
    }
}
