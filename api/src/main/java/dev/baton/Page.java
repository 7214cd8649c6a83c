package dev.baton;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A part of a list that is read in several calls. Immutable.
 *
 * <p>Only {@link #next} says whether the list goes on. A page may have fewer items than were asked for, or none, when
 * its call has reached a bound on size or work.
 *
 * @param <T> the items' type
 */
public final class Page<T> {
    private final List<T> items;
    private final Optional<String> next;

    private Page(List<T> items, Optional<String> next) {
        this.items = items;
        this.next = next;
    }

    /** Returns a page, which is the last unless it has a cursor. */
    public static <T> Page<T> of(List<? extends T> items, Optional<String> next) {
        return new Page<>(List.copyOf(items), requireNonNull(next, "next"));
    }

    /** Returns the items, in the list's order. */
    public List<T> items() {
        return items;
    }

    /** Returns the cursor that leads to the next page, or nothing if the list ends here. Any client can use it. */
    public Optional<String> next() {
        return next;
    }

    /** Returns a page with the same cursor, and a function of each item. */
    public <U> Page<U> map(Function<? super T, ? extends U> convert) {
        return of(items.stream().map(convert).toList(), next);
    }

    @Override
    public String toString() {
        return items + next.map(cursor -> ", and more from " + cursor).orElse("");
    }
}
