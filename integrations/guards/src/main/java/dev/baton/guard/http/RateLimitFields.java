package dev.baton.guard.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.PercentEscaper;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A decision as the headers of the IETF's draft "RateLimit header fields for HTTP". */
public final class RateLimitFields {
    private static final PercentEscaper NAME = new PercentEscaper("-_.:/", false);

    /** An integer in a structured field has 15 digits at most. */
    private static final long LARGEST = 999_999_999_999_999L;

    private RateLimitFields() {}

    /** Returns {@code RateLimit-Policy} and {@code RateLimit} for each limit, and {@code Retry-After} for a denial that waiting can end. */
    public static List<Map.Entry<String, String>> of(Decision decision) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (LimitStatus status : decision.limits()) {
            Limit limit = status.limit();
            String name = "\"" + NAME.escape(limit.name()) + "\"";
            Optional<Duration> next =
                    decision.isBlocked() || decision.deniedBy().equals(Optional.of(limit))
                            ? Optional.of(decision.retryAfter()).filter(any -> !decision.canNeverPass())
                            : untilMorePermits(status);
            headers.add(Map.entry("RateLimit-Policy", name + policy(limit)));
            headers.add(Map.entry(
                    "RateLimit",
                    name + ";r=" + (decision.isBlocked() ? 0 : Math.min(status.remaining(), LARGEST))
                            + next.map(time -> ";t=" + seconds(time)).orElse("")));
        }
        if (!decision.allowed() && !decision.canNeverPass()) {
            headers.add(Map.entry("Retry-After", Long.toString(seconds(decision.retryAfter()))));
        }
        return headers;
    }

    /** A window is whole seconds, so the quota is scaled to keep the rate. */
    private static String policy(Limit limit) {
        long window = seconds(limit.period());
        BigInteger quota = BigInteger.valueOf(limit.amount())
                .multiply(BigInteger.valueOf(SECONDS.toMillis(window)))
                .divide(BigInteger.valueOf(limit.period().toMillis()));
        return ";q=" + quota.min(BigInteger.valueOf(LARGEST)) + ";w=" + window;
    }

    /** It is not known when a sliding window's oldest permit comes back, and the draft lets a server leave it out. */
    private static Optional<Duration> untilMorePermits(LimitStatus status) {
        return switch (status.limit().algorithm()) {
            case SLIDING_WINDOW -> Optional.empty();
            case TOKEN_BUCKET -> Optional.of(untilNextRefill(status));
            default -> Optional.of(status.resetAfter());
        };
    }

    /** The missing permits come back at even intervals, and the last of them at the reset. */
    private static Duration untilNextRefill(LimitStatus status) {
        Limit limit = status.limit();
        long missing = limit.capacity() - status.remaining();
        if (missing <= 0) {
            return Duration.ZERO;
        }
        double interval = (double) limit.period().toMillis() / (double) limit.amount();
        double next = (double) status.resetAfter().toMillis() - (double) (missing - 1) * interval;
        return Duration.ofMillis(Math.max(1, Math.round(Math.min(next, interval))));
    }

    private static long seconds(Duration time) {
        return time.plusSeconds(1).minusNanos(1).toSeconds();
    }
}
