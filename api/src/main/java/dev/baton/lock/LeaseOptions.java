package dev.baton.lock;

import dev.baton.internal.Checks;
import java.time.Duration;

/** How long a {@link Lease} lasts. A term is from 1 ms to 10 years. */
public final class LeaseOptions {
    private static final LeaseOptions DEFAULTS = renewing(Duration.ofSeconds(30));

    private final Duration term;
    private final boolean renews;

    private LeaseOptions(Duration term, boolean renews) {
        this.term = Checks.period("term", term);
        this.renews = renews;
    }

    /** Returns the options of a lease that renews itself, with a term of 30 seconds. */
    public static LeaseOptions defaults() {
        return DEFAULTS;
    }

    /**
     * A lease that renews itself every third of {@code term} until it is released. The term is how long a dead holder
     * keeps others waiting.
     */
    public static LeaseOptions renewing(Duration term) {
        return new LeaseOptions(term, true);
    }

    /** A lease that is lost after {@code term}, unless it is released before. */
    public static LeaseOptions fixedTerm(Duration term) {
        return new LeaseOptions(term, false);
    }

    /** Returns how long the lease lasts without a renewal. */
    public Duration term() {
        return term;
    }

    /** Returns whether the lease renews itself. */
    public boolean renews() {
        return renews;
    }

    @Override
    public String toString() {
        return (renews ? "renewing term of " : "fixed term of ") + term;
    }
}
