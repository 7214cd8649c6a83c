package dev.baton.queue;

import dev.baton.BatonException;
import org.jspecify.annotations.Nullable;

/** A codec could not decode a message or a computed value. */
public final class PayloadException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message and cause. */
    public PayloadException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
