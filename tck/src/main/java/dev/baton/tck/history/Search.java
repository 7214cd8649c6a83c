package dev.baton.tck.history;

import dev.baton.tck.stage.Violation;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * Runs values that jqwik generates from a seed until one fails, and then shrinks that one.
 *
 * <p>A concurrent program need not fail each time. So the search keeps the smallest history that it has seen, and
 * never relies on seeing it again.
 */
final class Search {
    private Search() {}

    /** Throws a {@link Violation} with the seed and the smallest history found, if {@code test} throws one. */
    static <T> void run(long seed, int tries, Duration shrinkFor, Arbitrary<T> values, Consumer<T> test) {
        List<Shrinkable<T>> samples = inSession(() ->
                values.generator(100).stream(new Random(seed)).limit(tries).toList());
        for (Shrinkable<T> sample : samples) {
            Optional<Violation> found = violation(sample, test);
            if (found.isPresent()) {
                Violation smallest = shrink(sample, found.get(), shrinkFor, test);
                throw new Violation(describe(seed, smallest), smallest.timeline());
            }
        }
    }

    private static <T> Violation shrink(Shrinkable<T> sample, Violation first, Duration budget, Consumer<T> test) {
        long start = System.nanoTime();
        Violation smallest = first;
        Iterator<Shrinkable<T>> candidates = smaller(sample);
        while (candidates.hasNext() && System.nanoTime() - start < budget.toNanos()) {
            Shrinkable<T> candidate = candidates.next();
            Violation found = violation(candidate, test).orElse(null);
            if (found != null && found.timeline().size() <= smallest.timeline().size()) {
                smallest = found;
                candidates = smaller(candidate);
            }
        }
        return smallest;
    }

    private static <T> Iterator<Shrinkable<T>> smaller(Shrinkable<T> sample) {
        return inSession(() -> sample.shrink().limit(200).toList()).iterator();
    }

    private static <T> Optional<Violation> violation(Shrinkable<T> sample, Consumer<T> test) {
        try {
            test.accept(inSession(sample::value));
            return Optional.empty();
        } catch (Violation violation) {
            return Optional.of(violation);
        }
    }

    private static String describe(long seed, Violation violation) {
        return violation.timeline().stream()
                .map(span -> String.format(
                        Locale.ROOT,
                        "%s %8.2f ms  %s: %s",
                        span.offending() ? ">" : " ",
                        span.start() / 1e6,
                        span.lane(),
                        span.label()))
                .collect(Collectors.joining(
                        "\n", violation.getMessage() + "\nThe smallest history found, with seed " + seed + ":\n", ""));
    }

    // jqwik's sessions share state, and rules run side by side.
    private static synchronized <T> T inSession(Supplier<T> work) {
        JqwikSession.start();
        try {
            return work.get();
        } finally {
            JqwikSession.finish();
        }
    }
}
