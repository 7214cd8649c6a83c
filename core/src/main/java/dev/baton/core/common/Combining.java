package dev.baton.core.common;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Whether a client combines calls across objects, and how readily. Only the simulation, whose few calls would seldom
 * meet, has other numbers than {@link #usual}.
 *
 * @param overlapsBeforeProof how many calls must have found another in flight, for a proof to be worth its own calls
 * @param waitPerPart how many nanoseconds calls may gather for each part that is in flight
 * @param longestWait the bound on that
 */
public record Combining(boolean acrossObjects, int overlapsBeforeProof, long waitPerPart, long longestWait) {
    public static Combining usual(boolean acrossObjects) {
        return new Combining(acrossObjects, 32, MICROSECONDS.toNanos(50), MILLISECONDS.toNanos(2));
    }
}
