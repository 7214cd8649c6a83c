package dev.baton.lock;

import dev.baton.BatonException;

/** The wait for a lock ran out. Nothing is held. */
public final class LockTimeoutException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public LockTimeoutException(String message) {
        super(message);
    }
}
