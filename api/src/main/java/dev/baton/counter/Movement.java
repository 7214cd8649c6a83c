package dev.baton.counter;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a {@link Ledger} remembers under an id: a movement that took effect at once, or a hold. */
public interface Movement {
    /** Where a movement stands. Only {@code HELD} can still change. */
    enum State {
        /** It was no hold, and took effect at once. */
        APPLIED,
        /** A hold that is open. */
        HELD,
        /** A hold of which all or a part has moved. */
        CAPTURED,
        /** A hold that was given up. */
        RELEASED,
        /** A hold that was neither captured nor released in time. */
        LAPSED
    }

    /** Returns its id. */
    String id();

    /** Returns where it stands. */
    State state();

    /** Returns its legs. A hold has one, with the amount that was held. */
    List<Leg> legs();

    /** Returns the amount that a captured hold has moved, and 0 in any other state. */
    long captured();

    /** Returns when a hold lapses or has ended, on the server's clock. Only the journal has other movements' times. */
    Optional<Instant> time();
}
