package dev.baton.limit;

import java.time.Duration;

/** Where one limit stands for a subject. */
public interface LimitStatus {
    /** Returns the limit, with its name, amount and period. */
    Limit limit();

    /** Returns the permits that are left. */
    long remaining();

    /** Returns how long until all its permits are back, if no more are taken. */
    Duration resetAfter();
}
