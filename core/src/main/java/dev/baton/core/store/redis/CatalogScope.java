package dev.baton.core.store.redis;

import java.util.Set;
import java.util.function.BiConsumer;

/** Some keys that one walk reads, and the lists that it makes of them. Equal scopes share their walks. */
interface CatalogScope {
    /** Returns what all the keys start with that have entries for these lists, or for any list if there are none. */
    String startOfKeys(Set<Enum<?>> lists);

    /** Gives each entry that a key shows, with the list that it belongs in. */
    void read(String key, BiConsumer<Enum<?>, CatalogEntry> found);

    /** Returns the text in which a search looks. The entry's key has it too. */
    default String searchedText(CatalogEntry entry) {
        return entry.field(0);
    }
}
