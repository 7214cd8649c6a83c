package dev.baton;

/** The call did not happen, because its {@link Baton} was closed. */
public final class BatonClosedException extends UnavailableException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public BatonClosedException(String message) {
        super(message);
    }
}
