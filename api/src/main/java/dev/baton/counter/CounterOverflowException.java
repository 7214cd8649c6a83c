package dev.baton.counter;

import dev.baton.BatonException;

/** The result would not be a {@code long}. Nothing changed. */
public final class CounterOverflowException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public CounterOverflowException(String message) {
        super(message);
    }
}
