package dev.baton.lock;

import dev.baton.BatonException;

/** The lease behind a {@link DistributedLock#asLock} view was lost, so another may have held the lock meanwhile. */
public final class LeaseLostException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public LeaseLostException(String message) {
        super(message);
    }
}
