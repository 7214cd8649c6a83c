package dev.baton.limit;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A limiter's answer to one request. */
public final class Decision {
    private final long remaining;
    private final Duration retryAfter;

    private Decision(long remaining, Duration retryAfter) {
        this.remaining = remaining;
        this.retryAfter = retryAfter;
    }

    /** Returns a decision that allows a request. */
    public static Decision allow(long remaining) {
        return new Decision(remaining, Duration.ZERO);
    }

    /** Returns a decision that denies a request for at least a millisecond. */
    public static Decision deny(long remaining, Duration retryAfter) {
        return new Decision(remaining, Checks.period("retryAfter", retryAfter));
    }

    /** Returns whether the permits were granted. If not, nothing was charged. */
    public boolean allowed() {
        return retryAfter.isZero();
    }

    /** Returns the permits that the tightest limit has left after this request. */
    public long remaining() {
        return remaining;
    }

    /** Returns how long until every limit would allow this request, if no other comes first. Zero if it was allowed. */
    public Duration retryAfter() {
        return retryAfter;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Decision that && remaining == that.remaining && retryAfter.equals(that.retryAfter);
    }

    @Override
    public int hashCode() {
        return Objects.hash(remaining, retryAfter);
    }

    @Override
    public String toString() {
        return (allowed() ? "allowed" : "denied for " + retryAfter) + ", " + remaining + " remaining";
    }
}
