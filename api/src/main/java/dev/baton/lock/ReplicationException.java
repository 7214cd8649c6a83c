package dev.baton.lock;

import dev.baton.UnavailableException;

/** Too few replicas acknowledged a grant in time, so it was given back. */
public final class ReplicationException extends UnavailableException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public ReplicationException(String message) {
        super(message);
    }
}
