package dev.baton;

import org.jspecify.annotations.Nullable;

/** The call did not happen and never will, so it is safe to make again. */
public class UnavailableException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public UnavailableException(String message) {
        super(message);
    }

    /** Creates one with this message and cause. */
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
