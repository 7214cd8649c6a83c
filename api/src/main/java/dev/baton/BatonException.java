package dev.baton;

import org.jspecify.annotations.Nullable;

/** The base of Baton's exceptions, which are the same on every backend. */
public class BatonException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public BatonException(String message) {
        super(message);
    }

    /** Creates one with this message and cause. */
    public BatonException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
