package dev.baton.limit;

import dev.baton.OutagePolicy;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A limiter's answer to one request. */
public final class Decision {
    private final List<LimitStatus> limits;
    private final @Nullable Limit deniedBy;
    private final Duration retryAfter;

    private Decision(List<LimitStatus> limits, @Nullable Limit deniedBy, Duration retryAfter) {
        this.limits = List.copyOf(limits);
        this.deniedBy = deniedBy;
        this.retryAfter = retryAfter;
    }

    /** Returns a decision that allows a request. With no limits, it is not {@linkplain #isBacked backed}. */
    public static Decision allow(List<LimitStatus> limits) {
        return new Decision(limits, null, Duration.ZERO);
    }

    /** Returns a decision that denies a request for at least a millisecond. */
    public static Decision deny(List<LimitStatus> limits, @Nullable Limit deniedBy, Duration retryAfter) {
        return new Decision(limits, deniedBy, Checks.period("retryAfter", retryAfter));
    }

    /** Returns whether the permits were granted. If not, nothing was charged. */
    public boolean allowed() {
        return retryAfter.isZero();
    }

    /** Returns the permits that the tightest limit has left after this request, or zero if it is not backed. */
    public long remaining() {
        return limits.stream().mapToLong(LimitStatus::remaining).min().orElse(0);
    }

    /** Returns how long until every limit would allow this request, if no other comes first. Zero if it was allowed. */
    public Duration retryAfter() {
        return retryAfter;
    }

    /** Returns where each limit stands after this request, in the limiter's order. */
    public List<LimitStatus> limits() {
        return limits;
    }

    /** Returns the limit that denied this request. Of several, it is the one with the longest wait. */
    public Optional<Limit> deniedBy() {
        return Optional.ofNullable(deniedBy);
    }

    /**
     * Returns false if the server did not answer, so that the {@link OutagePolicy} decided and no limit is reported.
     */
    public boolean isBacked() {
        return !limits.isEmpty();
    }

    @Override
    public String toString() {
        return (allowed() ? "allowed" : "denied for " + retryAfter) + ", "
                + (isBacked() ? remaining() + " remaining" : "by the outage policy");
    }
}
