package dev.baton.core.store.redis;

import dev.baton.core.store.Catalog;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The keys of one limiter or of all, read as one list of what each subject has usage of. */
record UsageScope(String start) implements CatalogScope {
    enum Lists {
        USAGE
    }

    private static final int SUBJECT = 1;

    static Optional<Catalog.Usage> usageOf(CatalogEntry entry) {
        return UsageKey.windowOf(entry.field(2))
                .map(window -> new Catalog.Usage(entry.field(0), entry.field(SUBJECT), window));
    }

    @Override
    public String startOfKeys(Set<Enum<?>> lists) {
        return start;
    }

    @Override
    public void read(String key, BiConsumer<Enum<?>, CatalogEntry> found) {
        if (key.indexOf('}') >= 0) {
            UsageKey.read(Keyspace.parse(key))
                    .ifPresent(usage -> found.accept(
                            Lists.USAGE, CatalogEntry.of(usage.limiter(), usage.subject(), usage.window())));
        }
    }

    @Override
    public String searchedText(CatalogEntry entry) {
        return entry.field(SUBJECT);
    }
}
