package dev.baton.lock;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A lock, as the server saw it at one moment. */
public interface LockStatus {
    /** Returns the leases in the order of their tokens. Of a crowd, it returns about 250. */
    List<Holder> holders();

    /** Returns the length of the line. A waiter that has died counts until its turn comes. */
    long waiters();

    /** One lease. */
    interface Holder {
        /**
         * Returns the {@linkplain LeaseOptions#withLabel label} of the lease's options, or else the holder's process and
         * host, as {@code pid@host}. In an election it is the candidate's name.
         */
        String label();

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
