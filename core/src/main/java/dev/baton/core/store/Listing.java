package dev.baton.core.store;

import com.google.common.collect.Lists;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One page of what the {@link Catalog} has found, in order.
 *
 * @param next the cursor of the following page, if more has been found. It has only letters, digits and {@code -_.}
 * @param isComplete whether every key has been looked at. If not, items may be missing anywhere, also on an empty page, and
 *     asking again goes on with the walk
 * @param total how many items match on all pages together, if the walk is complete and has kept them all
 * @param age how long ago the walk began. What has changed since may be missing
 */
public record Listing<T>(List<T> items, Optional<String> next, boolean isComplete, OptionalInt total, Duration age) {
    private static final int MOST_READ_AT_ONCE = 100;

    /** The listings of a small server are always younger than this. */
    private static final Duration DATED_AFTER = Duration.ofSeconds(5);

    /** Returns the same page with other items, such as these with their details. */
    public <R> Listing<R> withItems(List<R> others) {
        return new Listing<>(others, next, isComplete, total, age);
    }

    public <R> Listing<R> map(Function<? super T, R> change) {
        return withItems(items.stream().map(change).toList());
    }

    /** Returns the same page with what a call gives for each item. It makes many at once, and blocks. */
    public <R> Listing<R> readEach(Function<? super T, CompletableFuture<R>> read) {
        List<R> results = new ArrayList<>();
        for (List<T> some : Lists.partition(items, MOST_READ_AT_ONCE)) {
            results.addAll(Blocking.join(Futures.all(some.stream().map(read).toList())));
        }
        return withItems(results);
    }

    /** Returns whether it is so old that a reader must be told, and must not take an empty page to mean that there is none. */
    public boolean isDated() {
        return age.compareTo(DATED_AFTER) > 0;
    }

    /** Returns whether nothing is missing after this page's start. */
    public boolean reachesTheEnd() {
        return isComplete && next.isEmpty();
    }
}
