package dev.baton.spi;

import org.jspecify.annotations.Nullable;

/** No copy of the call has reached the server, and none will. When in doubt, use {@link MaybeSentException}. */
public final class NotSentException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one. The message says what went wrong, and shows no password. */
    public NotSentException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
