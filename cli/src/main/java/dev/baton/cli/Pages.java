package dev.baton.cli;

import dev.baton.Page;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a listing to its end. */
final class Pages {
    private Pages() {}

    /** {@code read} returns the first page, or the one that a cursor leads to. */
    static <T> Stream<T> all(Function<Optional<String>, Page<T>> read) {
        return all(read.apply(Optional.empty()), cursor -> read.apply(Optional.of(cursor)));
    }

    /** Reads all that the catalog has with a text in its name, once it has looked at every key. */
    static <T> Stream<T> allNamed(String search, Function<ListingQuery, Listing<T>> read) {
        ListingQuery query =
                ListingQuery.first(Checks.MOST_ITEMS).containing(search).waitingForAll();
        return all(cursor -> {
            Listing<T> listing = read.apply(query.after(cursor));
            return Page.of(listing.items(), listing.next());
        });
    }

    /** {@code next} returns the page that a cursor leads to. */
    static <T> Stream<T> all(Page<T> first, Function<String, Page<T>> next) {
        List<T> items = new ArrayList<>(first.items());
        for (Page<T> page = first; page.next().isPresent(); items.addAll(page.items())) {
            page = next.apply(page.next().get());
        }
        return items.stream();
    }
}
