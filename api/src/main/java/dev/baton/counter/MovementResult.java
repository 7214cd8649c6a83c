package dev.baton.counter;

import java.util.Optional;
import java.util.OptionalInt;

/** A {@link Ledger}'s answer to a movement with several legs. */
public interface MovementResult {
    /** Returns what became of the whole movement. */
    Ledger.Outcome outcome();

    /** Returns the account that refused it, by being unknown, short of funds or too full. */
    Optional<String> account();

    /** Returns the index, from 0, of the leg that this account refused. */
    OptionalInt leg();
}
