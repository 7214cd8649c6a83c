package dev.baton.console.operator;

import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds objects of every kind by a part of their name. */
public final class Search {
    /** The words for the kinds, in order. */
    public static final List<String> KINDS =
            Stream.of(ObjectKind.values()).map(ObjectKind::word).sorted().toList();

    private Search() {}

    /** Returns a page of what is found. The kind is one of {@link #KINDS}, or nothing for all. */
    public static Listing<ObjectName> find(Operator operator, Optional<String> kind, ListingQuery query) {
        return operator.catalog()
                .objects(kind.map(word -> EnumSet.of(kindCalled(word))).orElse(EnumSet.allOf(ObjectKind.class)), query);
    }

    private static ObjectKind kindCalled(String word) {
        return Stream.of(ObjectKind.values())
                .filter(kind -> kind.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + word + "\" is no kind of object. The kinds are " + String.join(", ", KINDS)));
    }
}
