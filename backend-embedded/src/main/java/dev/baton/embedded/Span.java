package dev.baton.embedded;

import java.util.List;

/** The positions from {@code start} up to, and without, {@code end}. */
record Span(int start, int end) {
    /** Takes indexes as Redis does: both are included, a negative one counts from the end, and either may be outside. */
    static Span ofIndexes(long first, long last, int size) {
        long start = Math.max(0, first < 0 ? size + first : first);
        long end = Math.min(size - 1L, last < 0 ? size + last : last) + 1;
        return start < end ? new Span((int) start, (int) end) : new Span(0, 0);
    }

    /** Returns a view. */
    <T> List<T> of(List<T> items) {
        return items.subList(start, end);
    }
}
