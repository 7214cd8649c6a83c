package dev.baton.cli;

import dev.baton.Page;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that lists what the catalog finds, and the reading that they ask for. */
final class CatalogPaging {
    /** Everything is printed at once, so it must fit in memory. */
    private static final int MOST_ROWS = 100_000;

    @Mixin
    NameSearch search = new NameSearch();

    @Option(names = "--max", paramLabel = "N", description = "The most to show. Default: 100,000.")
    int max = MOST_ROWS;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Go on where an earlier run has ended.")
    @Nullable
    String after;

    /** Returns {@code --max} items, or fewer only if the list ends. */
    <T> Page<T> read(Function<ListingQuery, Listing<T>> list) {
        Checks.count("--max", max, MOST_ROWS);
        List<T> items = new ArrayList<>();
        Optional<String> cursor = Optional.ofNullable(after);
        do {
            Listing<T> page = list.apply(ListingQuery.first(Math.min(max - items.size(), ListingQuery.LARGEST_PAGE))
                    .containing(search.text)
                    .after(cursor)
                    .waitingForAll());
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor.isPresent() && items.size() < max);
        return Page.of(items, cursor);
    }
}
