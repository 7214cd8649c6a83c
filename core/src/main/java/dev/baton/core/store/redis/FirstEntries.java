package dev.baton.core.store.redis;

import dev.baton.core.store.ListingQuery;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the entries that come first in order, of any number that it is given in any order. Its memory is bounded. */
final class FirstEntries {
    /** One more than a page, which shows whether another follows. */
    private static final int MOST_ENTRIES = ListingQuery.LARGEST_PAGE + 1;

    private static final int MOST_CHARACTERS = 1_000_000;

    private final TreeSet<CatalogEntry> kept = new TreeSet<>();
    private int characters;
    private @Nullable CatalogEntry firstDropped;

    void add(CatalogEntry entry) {
        if ((firstDropped == null || entry.compareTo(firstDropped) < 0) && kept.add(entry)) {
            characters += entry.characters();
            while (kept.size() > MOST_ENTRIES || characters > MOST_CHARACTERS) {
                CatalogEntry last = kept.last();
                kept.remove(last);
                characters -= last.characters();
                firstDropped = last;
            }
        }
    }

    NavigableSet<CatalogEntry> kept() {
        return kept;
    }

    /** Returns the entry from which on nothing has been kept, if there were too many. */
    Optional<CatalogEntry> firstDropped() {
        return Optional.ofNullable(firstDropped);
    }
}
