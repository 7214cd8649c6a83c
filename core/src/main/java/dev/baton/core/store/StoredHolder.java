package dev.baton.core.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A holder as an inspection has found it.
 *
 * @param field its name on the server, which changes when its state does, and when its lease is passed on
 */
public record StoredHolder(
        ObjectName lock,
        String field,
        String label,
        Optional<String> process,
        LockStatus.State state,
        long fencingToken,
        int permits,
        boolean isExclusive,
        Instant since,
        Duration remaining)
        implements LockStatus.Holder {
    /** Returns a holder that an application has handed back, unless it has made that itself. */
    public static StoredHolder from(LockStatus.Holder holder) {
        checkArgument(
                requireNonNull(holder, "holder") instanceof StoredHolder,
                "The holder must be one that inspect() has returned");
        return (StoredHolder) holder;
    }

    @Override
    public String toString() {
        return label + " with token " + fencingToken + " on " + lock;
    }
}
