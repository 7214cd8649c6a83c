package dev.baton.console.operator.limit;

import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.limit.Limit;
import java.time.Duration;

/**
 * Usage whose limit is not known, so that nobody can say how much remains.
 *
 * @param resetAfter the time by which nothing is used
 */
public record WindowUsage(LimitWindow window, long used, Duration resetAfter) {
    static WindowUsage of(LimiterCatalog.Reading reading) {
        return new WindowUsage(LimitWindow.of(reading.limit()), reading.used(), reading.resetAfter());
    }

    /** Returns whether less may be used by now: a bucket refills at its limit's rate. */
    public boolean isUpperBound() {
        return window.zeroLimit().algorithm() == Limit.Algorithm.TOKEN_BUCKET;
    }
}
