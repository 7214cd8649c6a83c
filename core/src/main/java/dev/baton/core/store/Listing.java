package dev.baton.core.store;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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
    /** Returns the same page with other items, such as these with their details. */
    public <R> Listing<R> withItems(List<R> others) {
        return new Listing<>(others, next, isComplete, total, age);
    }

    public <R> Listing<R> map(Function<? super T, R> change) {
        return withItems(items.stream().map(change).toList());
    }
}
