package dev.baton.core.store.redis;

import java.util.Set;
import java.util.function.BiConsumer;

/** The keys of one limiter, read as its subjects and its windows. */
record LimiterScope(String startOfSubjects) implements CatalogScope {
    enum Lists {
        SUBJECTS,
        BLOCKED_SUBJECTS,
        WINDOWS
    }

    @Override
    public String startOfKeys(Set<Enum<?>> lists) {
        return startOfSubjects;
    }

    @Override
    public void read(String key, BiConsumer<Enum<?>, CatalogEntry> found) {
        if (key.indexOf('}') < 0) {
            return;
        }
        Keyspace.Parsed parsed = Keyspace.parse(key);
        UsageKey.read(parsed).ifPresent(usage -> {
            found.accept(Lists.WINDOWS, CatalogEntry.of(usage.window()));
            if (!usage.subject().isEmpty()) {
                found.accept(Lists.SUBJECTS, CatalogEntry.of(usage.subject()));
            }
        });
        LimiterKeys.blockedSubject(parsed).map(CatalogEntry::of).ifPresent(subject -> {
            found.accept(Lists.SUBJECTS, subject);
            found.accept(Lists.BLOCKED_SUBJECTS, subject);
        });
    }
}
