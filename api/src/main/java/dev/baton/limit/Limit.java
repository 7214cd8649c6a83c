package dev.baton.limit;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many permits a subject gets in a period. The amount is from 1 to 10<sup>15</sup>, and the period from 1 ms to 10
 * years.
 *
 * <p>The server records usage by algorithm and period, and the limit travels with each call. So a changed amount
 * applies at once to what was already used, and a changed period starts empty.
 */
public final class Limit {
    private static final long MAX_AMOUNT = 1_000_000_000_000_000L;

    /** How usage is counted. */
    public enum Algorithm {
        /** See {@link Limit#fixedWindow}. */
        FIXED_WINDOW,
        /** See {@link Limit#slidingWindow}. */
        SLIDING_WINDOW,
        /** See {@link Limit#tokenBucket}. */
        TOKEN_BUCKET
    }

    private final Algorithm algorithm;
    private final long amount;
    private final Duration period;

    private Limit(Algorithm algorithm, long amount, Duration period) {
        this.algorithm = algorithm;
        this.amount = Checks.count("amount", amount, MAX_AMOUNT);
        this.period = Checks.period("period", period);
    }

    /** Allows {@code amount} permits in a window that opens at the first request and lasts for {@code period}. */
    public static Limit fixedWindow(long amount, Duration period) {
        return new Limit(Algorithm.FIXED_WINDOW, amount, period);
    }

    /** Allows {@code amount} permits in any span of {@code period}. It stores an entry for each busy millisecond. */
    public static Limit slidingWindow(long amount, Duration period) {
        return new Limit(Algorithm.SLIDING_WINDOW, amount, period);
    }

    /** A bucket of {@code amount} permits that starts full, and refills evenly by that amount every {@code period}. */
    public static Limit tokenBucket(long amount, Duration period) {
        return new Limit(Algorithm.TOKEN_BUCKET, amount, period);
    }

    /** Returns how usage is counted. */
    public Algorithm algorithm() {
        return algorithm;
    }

    /** Returns the permits for one period. */
    public long amount() {
        return amount;
    }

    /** Returns the period, rounded up to whole milliseconds. */
    public Duration period() {
        return period;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Limit that
                && algorithm == that.algorithm
                && amount == that.amount
                && period.equals(that.period);
    }

    @Override
    public int hashCode() {
        return Objects.hash(algorithm, amount, period);
    }

    @Override
    public String toString() {
        return algorithm.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " of " + amount + " per " + period;
    }
}
