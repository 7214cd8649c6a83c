package dev.baton.core.call;

import dev.baton.BatonClosedException;
import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.core.common.AttemptFailure;
import dev.baton.lock.ReplicationException;
import java.time.Duration;

/**
 * Why a call has no answer. It makes a new exception for each caller, since each fills in its own stack.
 *
 * @param server how messages name the server
 * @param latest what went wrong last
 */
record CallFailure(String server, Reason reason, boolean mayHaveHappened, AttemptFailure latest, Duration timeout) {

    /** What made Baton give up. */
    enum Reason {
        TIMED_OUT,
        CLIENT_CLOSED,
        /** Another attempt would fail for the same reason. */
        HOPELESS
    }

    static String describe(Route route, String server) {
        return route.script().operation() + " on " + route + " at " + server;
    }

    /** Returns the exception for a call on this route. */
    BatonException on(Route route) {
        if (latest.cause() instanceof ReplicationException unconfirmed) {
            return unconfirmed;
        }
        String why = switch (reason) {
            case TIMED_OUT -> "it timed out after " + timeout.toMillis() + " ms: " + latest;
            case CLIENT_CLOSED -> "its Baton was closed";
            case HOPELESS -> latest.toString();
        };
        if (mayHaveHappened) {
            return new OutcomeUnknownException(describe(route, server) + " may have happened: " + why, latest.cause());
        }
        String message = describe(route, server) + " did not happen: " + why;
        if (latest.cause() instanceof ConfigurationException) {
            return new ConfigurationException(message);
        }
        return reason == Reason.CLIENT_CLOSED
                ? new BatonClosedException(message)
                : new UnavailableException(message, latest.cause());
    }
}
