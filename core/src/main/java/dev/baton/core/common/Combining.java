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
    /** Work that takes this many round trips, or a silence that long, shows that calls queue at the server. */
    private static final int ROUND_TRIPS = 4;

    /** Even on a slow link, gathering for this share of the time saves more processor time than it adds delay. */
    private static final int SHARE_ON_A_SLOW_LINK = 16;

    public static Combining usual(boolean acrossObjects) {
        return new Combining(acrossObjects, 32, MICROSECONDS.toNanos(50), MILLISECONDS.toNanos(2));
    }

    /**
     * Returns for how long parts may gather behind a batch. Waiting is free for as long as they would only have queued at
     * the server. On a slow link the parts in flight are mostly in the network, and a long wait would add to every call's time.
     * All times are nanoseconds.
     *
     * @param linkDelay a round trip with no queue
     * @param silence for how long the batches in flight have gone without any answer
     */
    public long timeToGather(int partsInFlight, long linkDelay, long silence) {
        long hiddenByLink = silence > ROUND_TRIPS * linkDelay ? 0 : ROUND_TRIPS * linkDelay;
        long work = waitPerPart * partsInFlight;
        return Math.min(longestWait, Math.max(work - hiddenByLink, work / SHARE_ON_A_SLOW_LINK));
    }
}
