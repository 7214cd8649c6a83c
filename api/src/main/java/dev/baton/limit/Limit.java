package dev.baton.limit;

import static java.util.Objects.requireNonNull;

import dev.baton.Durations;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How many permits a subject gets in a period. Immutable. The amount is from 0 to 10<sup>15</sup>, and the period from
 * 1 ms to 10 years. A limit of zero denies every request.
 *
 * <p>The server records usage by algorithm, period and unit, and the limit travels with each call. So a changed amount
 * applies at once to what was already used, and a changed period starts empty. Usage stays when other limits are added
 * or removed. Only a limit that forgets in under a minute starts empty when the first shared one comes or the last goes.
 */
public final class Limit {
    /** How usage is counted. Later releases may add to these. */
    public enum Algorithm {
        /** See {@link Limit#fixedWindow}. */
        FIXED_WINDOW,
        /** See {@link Limit#slidingWindow}. */
        SLIDING_WINDOW,
        /** See {@link Limit#tokenBucket}. */
        TOKEN_BUCKET,
        /** See {@link Limit#calendarDay}. */
        CALENDAR_DAY,
        /** See {@link Limit#calendarMonth}. */
        CALENDAR_MONTH
    }

    private record Rate(
            Algorithm algorithm,
            long amount,
            Duration period,
            @Nullable ZoneId zone) {}

    private final Rate rate;
    private final long capacity;
    private final boolean shared;
    private final @Nullable String name;
    private final @Nullable String unit;

    private Limit(Rate rate, long capacity, boolean shared, @Nullable String name, @Nullable String unit) {
        this.rate = rate;
        this.capacity = capacity;
        this.shared = shared;
        this.name = name;
        this.unit = unit;
    }

    private static Limit of(Algorithm algorithm, long amount, Duration period, @Nullable ZoneId zone) {
        if (amount < 0 || amount > Checks.MOST_PERMITS) {
            throw new IllegalArgumentException(
                    "amount must be from 0 to " + Checks.MOST_PERMITS + ", but is " + amount);
        }
        return new Limit(new Rate(algorithm, amount, Checks.period("period", period), zone), amount, false, null, null);
    }

    /** Allows {@code amount} permits in a window that opens at the first request and lasts for {@code period}. */
    public static Limit fixedWindow(long amount, Duration period) {
        return of(Algorithm.FIXED_WINDOW, amount, period, null);
    }

    /** Allows {@code amount} permits in any span of {@code period}. It stores an entry for each busy millisecond. */
    public static Limit slidingWindow(long amount, Duration period) {
        return of(Algorithm.SLIDING_WINDOW, amount, period, null);
    }

    /** A bucket of {@code amount} permits that starts full, and refills evenly by that amount every {@code period}. */
    public static Limit tokenBucket(long amount, Duration period) {
        return of(Algorithm.TOKEN_BUCKET, amount, period, null);
    }

    /** Allows {@code amount} permits from each midnight in {@code zone} to the next. */
    public static Limit calendarDay(long amount, ZoneId zone) {
        return of(Algorithm.CALENDAR_DAY, amount, Duration.ofDays(1), requireNonNull(zone, "zone"));
    }

    /** Allows {@code amount} permits in each month of the calendar in {@code zone}. */
    public static Limit calendarMonth(long amount, ZoneId zone) {
        return of(Algorithm.CALENDAR_MONTH, amount, Duration.ofDays(30), requireNonNull(zone, "zone"));
    }

    /**
     * Reads a limit from a setting, in any letter case. It is a token bucket unless a word says otherwise.
     *
     * <pre>
     * 100/s                  5000 per 1h              10 per PT30S
     * 100/s burst 500        20 per minute sliding    1000 per day fixed
     * 10000/s shared         50000 per month in Europe/Berlin
     * 0/s                    30000/m counting tokens
     * </pre>
     *
     * @throws IllegalArgumentException that says what cannot be read
     */
    public static Limit parse(String text) {
        return LimitText.parse(requireNonNull(text, "text"));
    }

    /** Returns this token bucket with another size and the same refill. It must fill within 10 years. */
    public Limit withBurst(long permits) {
        if (algorithm() != Algorithm.TOKEN_BUCKET) {
            throw new IllegalArgumentException("Only a token bucket has a burst, and this is a " + this);
        }
        if (amount() == 0) {
            throw new IllegalArgumentException("A bucket of zero never refills, so it can have no burst");
        }
        long most = (long)
                Math.min(Checks.MOST_PERMITS, (double) amount() * Checks.LONGEST.toMillis() / period().toMillis());
        return new Limit(rate, Checks.count("burst", permits, most), shared, name, unit);
    }

    /** Returns this limit with a name for decisions to report. The name does not affect what is stored. */
    public Limit withName(String given) {
        return new Limit(rate, capacity, shared, Checks.name("limit name", given), unit);
    }

    /** Returns this limit as one that all subjects draw on together. It puts its whole limiter in one Cluster slot. */
    public Limit shared() {
        return new Limit(rate, capacity, true, name, unit);
    }

    /**
     * Returns this limit as one that counts a unit, such as {@code tokens}, for which a {@link Cost} can give an amount of
     * its own. Its usage is apart from that of limits with another unit, or none.
     *
     * @param what a lower-case letter, and up to 31 more letters, digits, hyphens or underscores
     */
    public Limit counting(String what) {
        return new Limit(rate, capacity, shared, name, Checks.unit(what));
    }

    /** Returns the unit that this limit is {@link #counting}. */
    public Optional<String> unit() {
        return Optional.ofNullable(unit);
    }

    /** Returns the given name, or else one such as {@code 100-per-1s} or {@code 9000-tokens-per-1m}. */
    public String name() {
        return name != null
                ? name
                : amount() + (unit == null ? "" : "-" + unit) + "-per-" + span() + (shared ? "-shared" : "");
    }

    /** Returns how usage is counted. */
    public Algorithm algorithm() {
        return rate.algorithm;
    }

    /** Returns the permits for one period. */
    public long amount() {
        return rate.amount;
    }

    /** Returns the most permits that can be had at once: the burst, or else the amount. */
    public long capacity() {
        return capacity;
    }

    /** Returns the period, rounded up to whole milliseconds. That of a calendar window is nominal: 1 day or 30. */
    public Duration period() {
        return rate.period;
    }

    /** Returns a calendar window's time zone. */
    public Optional<ZoneId> zone() {
        return Optional.ofNullable(rate.zone);
    }

    /** Returns whether all subjects draw on this limit together. */
    public boolean isShared() {
        return shared;
    }

    private String span() {
        return switch (algorithm()) {
            case CALENDAR_DAY -> "day";
            case CALENDAR_MONTH -> "month";
            default -> Durations.format(period());
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Limit that
                && rate.equals(that.rate)
                && capacity == that.capacity
                && shared == that.shared
                && Objects.equals(name, that.name)
                && Objects.equals(unit, that.unit);
    }

    @Override
    public int hashCode() {
        return Objects.hash(rate, capacity, shared, name, unit);
    }

    /** Returns this limit as {@link #parse} reads it, without its name. */
    @Override
    public String toString() {
        String how = switch (algorithm()) {
            case FIXED_WINDOW -> " fixed";
            case SLIDING_WINDOW -> " sliding";
            case TOKEN_BUCKET -> capacity == amount() ? "" : " burst " + capacity;
            case CALENDAR_DAY, CALENDAR_MONTH -> " in " + rate.zone;
        };
        return amount() + " per " + span() + how + (unit == null ? "" : " counting " + unit)
                + (shared ? " shared" : "");
    }
}
