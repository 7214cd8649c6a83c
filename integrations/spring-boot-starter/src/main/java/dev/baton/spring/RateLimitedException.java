package dev.baton.spring;

import dev.baton.BatonException;
import dev.baton.limit.Decision;

/** A {@link RateLimited} method was denied, and did not run. */
public final class RateLimitedException extends BatonException {
    private static final long serialVersionUID = 1L;

    private final transient Decision decision;

    /** Creates one for a limiter's denial. */
    public RateLimitedException(String limiter, Decision decision) {
        super("The limiter \"" + limiter + "\" has " + decision);
        this.decision = decision;
    }

    /** Returns the denial. */
    public Decision decision() {
        return decision;
    }
}
