package dev.baton.core.queue;

import dev.baton.queue.PayloadException;
import dev.baton.queue.PermanentFailureException;
import java.util.Objects;

/** Why a message that its consumer's codec fails on becomes a dead letter. Its cause is what the codec threw. */
final class UndecodableException extends PermanentFailureException {
    private static final long serialVersionUID = 1L;

    UndecodableException(PayloadException failure) {
        super(
                "It cannot be decoded: "
                        + StackTraces.describe(Objects.requireNonNullElse(failure.getCause(), failure)),
                failure.getCause());
    }

    /** This is the dead letter's reason, where an internal class's name would not help. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return String.valueOf(getMessage());
    }
}
