package dev.baton.console.operator.counter;

import dev.baton.Baton;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;

/** An operator's questions on counters. Its methods block. */
public final class CounterOperations {
    private final Baton baton;
    private final Catalog catalog;

    /** A counter that has never been changed, or has expired, has the value 0. */
    public record Counter(String name, long value) {}

    public CounterOperations(Baton baton, Catalog catalog) {
        this.baton = baton;
        this.catalog = catalog;
    }

    public Listing<Counter> list(ListingQuery query) {
        return catalog.names(ObjectKind.COUNTER, query)
                .readEach(name -> baton.counter(name).async().get().thenApply(value -> new Counter(name, value)));
    }

    public Counter get(String name) {
        return new Counter(name, baton.counter(name).get());
    }
}
