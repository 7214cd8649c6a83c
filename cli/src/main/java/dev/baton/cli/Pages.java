package dev.baton.cli;

import dev.baton.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a listing to its end. */
final class Pages {
    private Pages() {}

    /** {@code next} returns the page that a cursor leads to. */
    static <T> Stream<T> all(Page<T> first, Function<String, Page<T>> next) {
        List<T> items = new ArrayList<>(first.items());
        for (Page<T> page = first; page.next().isPresent(); items.addAll(page.items())) {
            page = next.apply(page.next().get());
        }
        return items.stream();
    }
}
