package dev.baton.servlet;

import static java.util.Objects.requireNonNull;

import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Function;

/**
 * Takes a permit for each request, and answers 429 to one that is denied. It answers 503 if the limiter throws in an
 * outage.
 */
public final class RateLimitFilter implements Filter {
    private final RateLimiter limiter;
    private final Function<HttpServletRequest, String> subject;

    /** Creates one that finds each request's subject with a function, such as one of {@link Subjects}. */
    public RateLimitFilter(RateLimiter limiter, Function<HttpServletRequest, String> subject) {
        this.limiter = requireNonNull(limiter, "limiter");
        this.subject = requireNonNull(subject, "subject");
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getDispatcherType() != DispatcherType.REQUEST
                || admits((HttpServletRequest) request, (HttpServletResponse) response)) {
            chain.doFilter(request, response);
        }
    }

    private boolean admits(HttpServletRequest request, HttpServletResponse response) {
        try {
            Decision decision = limiter.tryAcquire(subject.apply(request));
            RateLimitHeaders.write(decision, response);
            return decision.allowed();
        } catch (UnavailableException | OutcomeUnknownException e) {
            request.getServletContext().log("Answering 503: " + e.getMessage());
            response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
            response.setHeader("Retry-After", "1");
            return false;
        }
    }
}
