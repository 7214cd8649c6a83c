package dev.baton.limit;

import dev.baton.OutagePolicy;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A limiter's answer to one request. */
public final class Decision {
    private enum Outcome {
        ALLOWED,
        DENIED,
        BLOCKED,
        NEVER
    }

    private final Outcome outcome;
    private final List<LimitStatus> limits;
    private final @Nullable Limit deniedBy;
    private final Duration retryAfter;

    private Decision(Outcome outcome, List<LimitStatus> limits, @Nullable Limit deniedBy, Duration retryAfter) {
        this.outcome = outcome;
        this.limits = List.copyOf(limits);
        this.deniedBy = deniedBy;
        this.retryAfter = retryAfter;
    }

    /** Returns a decision that allows a request. With no limits, it is not {@linkplain #isBacked backed}. */
    public static Decision allow(List<LimitStatus> limits) {
        return new Decision(Outcome.ALLOWED, limits, null, Duration.ZERO);
    }

    /** Returns a decision that denies a request for at least a millisecond. */
    public static Decision deny(List<LimitStatus> limits, @Nullable Limit deniedBy, Duration retryAfter) {
        return new Decision(Outcome.DENIED, limits, deniedBy, Checks.period("retryAfter", retryAfter));
    }

    /** Returns a decision that denies a request because its subject {@linkplain #isBlocked is blocked}. */
    public static Decision blocked(List<LimitStatus> limits, Duration retryAfter) {
        return new Decision(Outcome.BLOCKED, limits, null, Checks.period("retryAfter", retryAfter));
    }

    /** Returns a decision that denies a request which {@linkplain #canNeverPass can never pass} a limit. */
    public static Decision never(List<LimitStatus> limits, Limit deniedBy) {
        return new Decision(Outcome.NEVER, limits, deniedBy, Checks.LONGEST);
    }

    /** Returns whether the permits were granted. If not, nothing was charged. */
    public boolean allowed() {
        return outcome == Outcome.ALLOWED;
    }

    /**
     * Returns whether waiting cannot help: the request is for more than the limit in {@link #deniedBy} holds, or that limit
     * is zero.
     */
    public boolean canNeverPass() {
        return outcome == Outcome.NEVER;
    }

    /** Returns whether it was denied because of {@link RateLimiter#blockFor}. Then {@link #deniedBy} is empty. */
    public boolean isBlocked() {
        return outcome == Outcome.BLOCKED;
    }

    /** Returns the permits that the tightest limit has left after this request, or zero if it is not backed. */
    public long remaining() {
        return limits.stream().mapToLong(LimitStatus::remaining).min().orElse(0);
    }

    /**
     * Returns how long until this request would be allowed, if no other comes first. It is zero if it was allowed, and 10
     * years if it {@linkplain #canNeverPass can never pass}.
     */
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
        String what = switch (outcome) {
            case ALLOWED -> "allowed";
            case DENIED -> "denied for " + retryAfter;
            case BLOCKED -> "blocked for " + retryAfter;
            case NEVER -> "denied for good, since the request can never pass " + deniedBy;
        };
        return what + ", " + (isBacked() ? remaining() + " remaining" : "by the outage policy");
    }
}
