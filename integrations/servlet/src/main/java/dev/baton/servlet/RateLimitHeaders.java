package dev.baton.servlet;

import com.google.common.net.PercentEscaper;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;

/** Tells an HTTP client of a decision. */
public final class RateLimitHeaders {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final PercentEscaper NAME = new PercentEscaper("-_.:/", false);

    private RateLimitHeaders() {}

    /**
     * Adds {@code RateLimit-Policy} and {@code RateLimit} for each limit. For a denial it also sets the status 429 and
     * {@code Retry-After}.
     */
    public static void write(Decision decision, HttpServletResponse response) {
        for (LimitStatus status : decision.limits()) {
            Limit limit = status.limit();
            String name = "\"" + NAME.escape(limit.name()) + "\"";
            response.addHeader("RateLimit-Policy", name + ";q=" + limit.amount() + ";w=" + seconds(limit.period()));
            // Retry-After must not come before the reset of the limit that denied.
            Duration reset =
                    decision.deniedBy().equals(Optional.of(limit)) ? decision.retryAfter() : status.resetAfter();
            response.addHeader("RateLimit", name + ";r=" + status.remaining() + ";t=" + seconds(reset));
        }
        if (!decision.allowed()) {
            response.setStatus(TOO_MANY_REQUESTS);
            response.setHeader("Retry-After", Long.toString(seconds(decision.retryAfter())));
        }
    }

    private static long seconds(Duration time) {
        return time.plusSeconds(1).minusNanos(1).toSeconds();
    }
}
