package dev.baton.lock;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A latch, as the server saw it at one moment. A client of version 0.1 stores no count, process or time, so those are
 * empty for what it has done.
 */
public interface LatchStatus {
    /** Returns the count that opens it, as its participants and waiters have given it. If they differ, it is the highest. */
    OptionalInt count();

    /** Returns how many participants have counted down. */
    long counted();

    /** Returns those participants, the earliest first. Of a crowd, it returns about 250. */
    List<Party> participants();

    /** Returns how many clients wait, each with any number of threads. One counts for up to 5 s after it has given up. */
    long waiters();

    /** Returns up to 100 of those clients, the one that has waited longest first. */
    List<Party> waiting();

    /** Returns how long it is until the latch is forgotten, if anyone has counted down. */
    Optional<Duration> expiresIn();

    /** A participant, or a client that waits. */
    interface Party {
        /** Returns the name that a participant has counted down with, or the random id of a client that waits. */
        String name();

        /** Returns its process and host, as {@code pid@host}. */
        Optional<String> process();

        /** Returns when it counted down or began to wait, on the server's clock. */
        Optional<Instant> since();
    }
}
