package dev.baton.console.web;

import com.google.common.base.Ticker;
import dev.baton.console.operator.Operator;
import java.time.Duration;
import java.time.InstantSource;

/** What all requests to one console share. */
public final class Site {
    /** As long as the script waits between two refreshes. So one tab always reads anew, and more tabs add no reads. */
    private static final Duration VIEW_LIFETIME = Duration.ofSeconds(2);

    /** For what takes many calls to read, such as a survey of a family. */
    private static final Duration COSTLY_READ_LIFETIME = Duration.ofSeconds(10);

    /**
     * What a console shows and allows.
     *
     * @param title what the console is of, or empty
     */
    public record Options(String title, boolean isReadOnly, boolean hidesPayloads) {}

    final Operator operator;
    final Routes routes;
    final Options options;
    final History history = new History(InstantSource.system());
    final SharedReads<View> views;
    final SharedReads<Object> costlyReads;

    public Site(Operator operator, Routes routes, Options options, Ticker ticker) {
        this.operator = operator;
        this.routes = routes;
        this.options = options;
        views = new SharedReads<>(VIEW_LIFETIME, ticker);
        costlyReads = new SharedReads<>(COSTLY_READ_LIFETIME, ticker);
    }

    /** Makes the next request for any page read from the server. */
    public void forgetReads() {
        operator.catalog().refresh();
        costlyReads.clear();
        views.clear();
    }
}
