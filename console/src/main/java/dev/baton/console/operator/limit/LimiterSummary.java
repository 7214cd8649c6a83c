package dev.baton.console.operator.limit;

import dev.baton.core.store.LimiterCatalog;
import dev.baton.core.store.LimiterCatalog.Definition;
import java.util.List;

/**
 * A limiter, apart from its subjects.
 *
 * @param definitions the one used last comes first. Version 0.1 publishes none
 * @param shared the usage of the shared limits of the first few definitions
 */
public record LimiterSummary(String name, List<Definition> definitions, List<LimitUsage> shared) {
    /** Returns whether clients may use more definitions than the server keeps. */
    public boolean mayHaveMoreDefinitions() {
        return definitions.size() >= LimiterCatalog.MOST_DEFINITIONS;
    }
}
