package dev.baton;

import org.jspecify.annotations.Nullable;

/** The call may have happened, once at most. If it has not by its call timeout, it never will. */
public final class OutcomeUnknownException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message and cause. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
