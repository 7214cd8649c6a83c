package dev.baton.core.fleet;

import dev.baton.core.async.Timers;

/**
 * Until when a session and its partitions are valid, on the client's timers. As for any lease, that is counted from when
 * a request was sent, so it ends here before it ends on the server. Once it has ended it never comes back.
 */
final class Validity {
    private final Timers timers;
    private boolean begun;
    private boolean ended;
    private long until;

    Validity(Timers timers) {
        this.timers = timers;
    }

    synchronized boolean holds() {
        return begun && !ended && timers.now() < until;
    }

    synchronized long until() {
        return until;
    }

    /** Takes an answer of the server's. Answers may come in any order. */
    synchronized void extendTo(long time) {
        setTo(begun ? Math.max(until, time) : time);
    }

    /** As {@link #extendTo}, but it may shorten it. */
    synchronized void setTo(long time) {
        if (!begun || holds()) {
            begun = true;
            until = time;
        }
    }

    /** Returns whether it was ended on purpose, as opposed to holding or running out. */
    synchronized boolean wasEnded() {
        return ended;
    }

    synchronized void end() {
        ended = true;
    }
}
