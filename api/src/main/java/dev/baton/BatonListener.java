package dev.baton;

import dev.baton.limit.Decision;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SettlementOutcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Observes a {@link Baton}. Its methods run on the executor, in no fixed order, and what they throw is logged. */
public interface BatonListener {
    /**
     * A call to the server has ended. Calls on one object that were combined count as one.
     *
     * @param operation the script's name, such as {@code lock/acquire}
     * @param failure why it failed, or null if it succeeded
     */
    default void onCall(String operation, Duration elapsed, @Nullable BatonException failure) {}

    /** The server did not have an operation's script, so it was sent again. */
    default void onScriptReloaded(String operation) {}

    /** A call for a lease has ended, with one or without. */
    default void onLockWait(String name, Duration elapsed, boolean granted) {}

    /** A lease has ended, whether it was released or lost. */
    default void onLockHold(String name, Duration elapsed) {}

    /** A limiter has answered a request for permits. */
    default void onDecision(String limiter, Decision decision) {}

    /** A message was delivered, so long after it fell due. */
    default void onDelivery(String queue, Duration lag) {}

    /**
     * The server has answered a consumer's settlement of a delivery.
     *
     * @param message as it was delivered
     * @param held how long the consumer had it
     */
    default void onSettlement(String queue, QueuedMessage<?> message, SettlementOutcome outcome, Duration held) {}

    /** A worker's handler has outlasted its timeout. {@link #onSettlement} is told of the failed attempt too. */
    default void onHandlerTimeout(String queue, QueuedMessage<?> message) {}

    /** A lease on the named lock ended before its holder released it. */
    default void onLeaseLost(String name) {}

    /**
     * The server has lost acknowledged writes or ended leases early, or may have. It is logged too.
     *
     * @param description what was seen, and what Baton does about it, for a person to read
     */
    default void onDataLoss(String description) {}

    /**
     * The {@linkplain Baton#state state} has another status, or other reasons. The first call tells how the first try
     * to connect has ended. Unlike the other methods, this one is called in order, one call at a time.
     */
    default void onStateChange(ConnectionState state) {}
}
