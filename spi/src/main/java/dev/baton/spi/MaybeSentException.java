package dev.baton.spi;

import org.jspecify.annotations.Nullable;

/** The call has no reply, and may have reached the server or may yet. */
public final class MaybeSentException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one. The message says what went wrong, and shows no password. */
    public MaybeSentException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
