package dev.baton.lock;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A lock, as the server saw it at one moment. */
public interface LockStatus {
    /** Returns the leases in the order of their tokens. Of a crowd, it returns about 250. */
    List<Holder> holders();

    /** Returns the length of the line. A waiter that has died counts until its turn comes. */
    long waiters();

    /** Returns the first 100 waiters, in the order in which they will be served. */
    List<Waiter> line();

    /** Why a holder keeps others out. */
    enum State {
        /** It has a lease. */
        HELD,
        /** It has released its lease, and the lock stays taken until its {@linkplain LeaseOptions#withMinimumHold minimum hold} ends. */
        MINIMUM_HOLD,
        /** A forced release has ended its lease, and it has a few seconds in which to stop. */
        REVOKED
    }

    /** One request in the line. In an election, that is a candidate. */
    interface Waiter {
        /** Returns the {@linkplain Holder#label label} that it will have as a holder. */
        String label();

        /** Returns its process and host, as {@link Holder#process} does. */
        Optional<String> process();

        /** Returns how many of a semaphore's permits it wants. For other locks it is 1. */
        int permits();

        /** Returns whether it will keep all others out. */
        boolean isExclusive();

        /** Returns when it joined the line, on the server's clock. */
        Instant since();
    }

    /** One lease. */
    interface Holder {
        /**
         * Returns the {@linkplain LeaseOptions#withLabel label} of the lease's options, or else the holder's process and
         * host, as {@code pid@host}. In an election it is the candidate's name.
         */
        String label();

        /** Returns its process and host, as {@code pid@host}, whatever its label. Only a candidate of version 0.1 has none. */
        Optional<String> process();

        /** Returns why it keeps others out. */
        State state();

        /** Returns the lease's token. In an election, that is the term. */
        long fencingToken();

        /** Returns how many of a semaphore's permits it has. For other locks it is 1. */
        int permits();

        /** Returns whether it keeps all others out. */
        boolean isExclusive();

        /** Returns when it was granted, on the server's clock. */
        Instant since();

        /** Returns how much longer it lasts unless it is renewed. */
        Duration remaining();
    }
}
