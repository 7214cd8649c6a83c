package dev.baton.core.store;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.internal.Checks;
import java.util.Optional;

/**
 * Which page of a {@link Listing} is wanted.
 *
 * @param search what a name must contain, in either case. Every character stands for itself, and the empty text matches all
 * @param after the {@link Listing#next} of the page before
 * @param waitsForAll whether to block until every key has been looked at, as a command does. A web page does not
 */
public record ListingQuery(String search, Optional<String> after, int size, boolean waitsForAll) {
    /** The most items on a page. */
    public static final int LARGEST_PAGE = 10_000;

    public ListingQuery {
        if (!search.isEmpty()) {
            Checks.name("The search", search);
        }
        checkArgument(size >= 1 && size <= LARGEST_PAGE, "A page has 1 to %s items, and not %s", LARGEST_PAGE, size);
    }

    /** Asks for the first items, as far as they can be found in under a second. */
    public static ListingQuery first(int size) {
        return new ListingQuery("", Optional.empty(), size, false);
    }

    public ListingQuery containing(String text) {
        return new ListingQuery(text, after, size, waitsForAll);
    }

    public ListingQuery after(Optional<String> cursor) {
        return new ListingQuery(search, cursor, size, waitsForAll);
    }

    public ListingQuery waitingForAll() {
        return new ListingQuery(search, after, size, true);
    }
}
