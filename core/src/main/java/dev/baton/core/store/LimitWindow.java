package dev.baton.core.store;

import dev.baton.Durations;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;

/**
 * What the server keeps usage by: a limit's algorithm, period and unit, and whether it is shared. Limits that differ only
 * in their amounts or names have the same window, and so the same usage.
 *
 * @param zeroLimit the limit of this window that allows nothing. Its usage can be read like any other's
 */
public record LimitWindow(Limit zeroLimit) {
    public static LimitWindow of(Limit limit) {
        return of(limit.algorithm(), limit.period(), limit.zone(), limit.unit(), limit.isShared());
    }

    /** A calendar window needs the zone, and any other the period. */
    public static LimitWindow of(
            Limit.Algorithm algorithm,
            Duration period,
            Optional<ZoneId> zone,
            Optional<String> unit,
            boolean isShared) {
        Limit plain = switch (algorithm) {
            case FIXED_WINDOW -> Limit.fixedWindow(0, period);
            case SLIDING_WINDOW -> Limit.slidingWindow(0, period);
            case TOKEN_BUCKET -> Limit.tokenBucket(0, period);
            case CALENDAR_DAY -> Limit.calendarDay(0, zone.orElseThrow().normalized());
            case CALENDAR_MONTH -> Limit.calendarMonth(0, zone.orElseThrow().normalized());
        };
        Limit counting = unit.map(plain::counting).orElse(plain);
        return new LimitWindow(isShared ? counting.shared() : counting);
    }

    public boolean isShared() {
        return zeroLimit.isShared();
    }

    /** As {@link #toString}, and says so if it is shared. */
    public String describe() {
        return this + (isShared() ? " shared" : "");
    }

    /** Returns a text such as {@code sliding 1h} or {@code calendar Europe/Paris counting tokens}. */
    @Override
    public String toString() {
        String algorithm = switch (zeroLimit.algorithm()) {
            case TOKEN_BUCKET -> "bucket";
            case SLIDING_WINDOW -> "sliding";
            case FIXED_WINDOW -> "fixed";
            case CALENDAR_DAY -> "calendar";
            case CALENDAR_MONTH -> "calendar month";
        };
        return algorithm + " "
                + zeroLimit.zone().map(ZoneId::getId).orElseGet(() -> Durations.format(zeroLimit.period()))
                + zeroLimit.unit().map(unit -> " counting " + unit).orElse("");
    }
}
