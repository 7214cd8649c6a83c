package dev.baton;

/** The thread was interrupted while it waited. Nothing is held, and the thread's interrupt flag is set. */
public final class WaitInterruptedException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public WaitInterruptedException(String message) {
        super(message);
    }
}
