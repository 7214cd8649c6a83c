package dev.baton.console.operator.stock;

import com.google.common.base.Stopwatch;
import dev.baton.Page;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Looks through one of an object's listings for what fits. The server has no index for that, so a page of results reads
 * in short calls, and for a bounded time. It may therefore be short or empty, and still have a next.
 *
 * @param <T> what is listed
 */
record Search<T>(IntFunction<Page<T>> first, BiFunction<String, Integer, Page<T>> next) {
    /** How many entries one call reads, which keeps the server for about a millisecond. */
    static final int STEP = 100;

    /** How long one page goes on reading. */
    static final Duration PATIENCE = Duration.ofMillis(500);

    /** Returns about {@code size} of those that fit, or of all if there is no filter. */
    Page<T> page(Optional<Predicate<T>> filter, Optional<String> after, int size) {
        Stopwatch watch = Stopwatch.createStarted();
        List<T> found = new ArrayList<>();
        Optional<String> cursor = after;
        do {
            int wanted = filter.isPresent() ? STEP : Math.min(STEP, size - found.size());
            Page<T> step = cursor.isPresent() ? next.apply(cursor.get(), wanted) : first.apply(wanted);
            step.items().stream().filter(filter.orElse(any -> true)).forEach(found::add);
            cursor = step.next();
        } while (cursor.isPresent() && found.size() < size && watch.elapsed().compareTo(PATIENCE) < 0);
        return Page.of(found, cursor);
    }

    /**
     * Returns those whose names contain a text, in either case, sorted within the page. The one with exactly that name is
     * looked up, and comes first however long the listing is.
     */
    Page<T> named(
            String text,
            Function<T, String> nameOf,
            Function<String, Optional<T>> lookUp,
            Optional<String> after,
            int size) {
        String part = text.toLowerCase(Locale.ROOT);
        Predicate<T> fits = each -> !nameOf.apply(each).equals(text)
                && nameOf.apply(each).toLowerCase(Locale.ROOT).contains(part);
        Optional<T> exact = text.isEmpty() || after.isPresent() ? Optional.empty() : lookUp.apply(text);
        Page<T> others = page(text.isEmpty() ? Optional.empty() : Optional.of(fits), after, size);
        Stream<T> sorted = others.items().stream().sorted(Comparator.comparing(nameOf));
        return Page.of(Stream.concat(exact.stream(), sorted).toList(), others.next());
    }
}
