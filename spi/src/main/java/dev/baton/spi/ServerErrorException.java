package dev.baton.spi;

import org.jspecify.annotations.Nullable;

/** The server answered the call, or the handshake of its connection, with an error. */
public final class ServerErrorException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates one.
     *
     * @param error the server's text, starting with its code, as in {@code NOSCRIPT No matching script}. It has nothing
     *     that the driver added, such as the call's arguments
     */
    public ServerErrorException(String error, @Nullable Throwable cause) {
        super(error, cause);
    }
}
