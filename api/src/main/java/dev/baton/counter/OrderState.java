package dev.baton.counter;

/** Where an {@link Order} stands. */
public enum OrderState {
    /** Its stock is set aside until it is confirmed, is cancelled or lapses. */
    RESERVED,
    /** It was deducted or confirmed. A part of it may have been refunded. */
    SOLD,
    /** Its reservation was cancelled. */
    CANCELLED,
    /** Its reservation ran out. */
    LAPSED,
    /** It was sold, and all its stock has come back. */
    REFUNDED
}
