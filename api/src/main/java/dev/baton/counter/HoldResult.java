package dev.baton.counter;

import java.util.Optional;

/** A {@link Ledger}'s answer to a call that places, captures or releases a hold. */
public interface HoldResult {
    /** What became of the call. Only {@code APPLIED} changed anything. */
    enum Outcome {
        /** It took effect now. */
        APPLIED,
        /** The same was done before. A hold may have ended since it was placed, so see {@link HoldResult#state}. */
        DUPLICATE,
        /** The id belongs to another movement, or the hold has been ended in another way or with another amount. */
        CONFLICT,
        /** The paying account does not exist. */
        UNKNOWN_PAYER,
        /** The receiving account does not exist. */
        UNKNOWN_RECEIVER,
        /** What the paying account has available would fall below its floor. */
        INSUFFICIENT_FUNDS,
        /** The receiver's balance after the capture, or the sum of an account's holds, would not be a {@code long}. */
        OVERFLOW,
        /** No hold has this id, or its record has expired. */
        UNKNOWN_HOLD,
        /** The amount to capture is more than is held. The hold stays open. */
        EXCEEDS_HOLD,
        /** The hold has lapsed, so its amount is available again and cannot be captured. */
        LAPSED
    }

    /** Returns what became of the call. */
    Outcome outcome();

    /** Returns where the hold with this id stands now, if there is one. */
    Optional<Movement.State> state();

    /** Returns the account that refused a new hold, by being unknown, short of funds or too full. */
    Optional<String> account();
}
