package dev.baton;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Observes a {@link Baton}. Its methods run on the executor, in no fixed order, and what they throw is logged. */
public interface BatonListener {
    /**
     * A call to the server has ended. Calls that were combined count as one.
     *
     * @param operation the script's name, such as {@code lock/acquire}
     * @param failure why it failed, or null if it succeeded
     */
    default void onCall(String operation, Duration elapsed, @Nullable BatonException failure) {}

    /** The server did not have an operation's script, so it was sent again. */
    default void onScriptReloaded(String operation) {}

    /** A lease on the named lock ended before its holder released it. */
    default void onLeaseLost(String name) {}
}
