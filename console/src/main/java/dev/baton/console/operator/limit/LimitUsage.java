package dev.baton.console.operator.limit;

import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.limit.Limit;
import java.time.Duration;

/**
 * What is used of one limit.
 *
 * @param used may be above the limit's capacity, after a debt or under a larger limit
 * @param retryAfter the time until it has room for one more permit. It is zero for a limit of zero, which never has
 * @param resetAfter the time until nothing is used
 */
public record LimitUsage(Limit limit, long used, Duration retryAfter, Duration resetAfter) {
    static LimitUsage of(LimiterCatalog.Reading reading) {
        Duration retryAfter = reading.limit().capacity() == 0 ? Duration.ZERO : reading.retryAfter();
        return new LimitUsage(reading.limit(), reading.used(), retryAfter, reading.resetAfter());
    }

    public LimitWindow window() {
        return LimitWindow.of(limit);
    }

    public long remaining() {
        return Math.max(0, limit.capacity() - used);
    }

    public boolean isUsedUp() {
        return remaining() == 0;
    }

    public boolean allowsNothing() {
        return limit.capacity() == 0;
    }
}
