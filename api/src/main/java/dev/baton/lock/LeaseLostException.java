package dev.baton.lock;

import dev.baton.BatonException;

/** A lease was lost while it was relied on, so another may have held the lock meanwhile. */
public final class LeaseLostException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public LeaseLostException(String message) {
        super(message);
    }
}
