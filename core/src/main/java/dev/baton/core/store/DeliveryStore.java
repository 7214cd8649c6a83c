package dev.baton.core.store;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Makes and ends the deliveries of one queue. These are Baton's own calls: they serve a poll or a delivery that has been
 * admitted, so no bound on pending calls refuses them.
 */
public interface DeliveryStore {
    /**
     * The answer to a claim.
     *
     * @param nextDue if nothing is due, the nanoseconds until something may be
     * @param hasAcknowledged whether the claim came with an acknowledgement, and that has settled its delivery
     */
    record Claimed(Kind kind, List<StoredMessage> messages, OptionalLong nextDue, boolean hasAcknowledged) {
        public enum Kind {
            MESSAGES,
            NOTHING_DUE,
            /** The script has done its share of work, and has no answer yet. */
            ASK_AGAIN
        }
    }

    /**
     * Takes up to {@code count} messages that are due.
     *
     * @param wakeFor how long the server should count this client among those to wake
     * @param looksFar whether to look far ahead, since the messages in front may all have expired
     */
    PreparedCall<Claimed> claim(int count, Duration wakeFor, boolean looksFar);

    /**
     * Acknowledges a delivery, and takes the next message if one is due. Unlike {@link #settle}, it leaves nothing by
     * which a later acknowledgement could learn that this one has taken effect.
     */
    PreparedCall<Claimed> ackAndClaim(StoredMessage message);

    /** Returns how many attempts a message has, by what the latest claim has learned of the stored limits. */
    int attemptsAllowed();

    /** Its answer is whether this settled the delivery. */
    PreparedCall<Boolean> settle(StoredMessage message, Settlement settlement);

    /** Its answer is whether the delivery is still this consumer's. */
    CompletableFuture<Boolean> extend(StoredMessage message, Duration time);
}
