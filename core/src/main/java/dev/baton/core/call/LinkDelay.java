package dev.baton.core.call;

/** The quickest round trip to the server so far, which is the time that a call spends in the network and in no queue. */
final class LinkDelay {
    /** About what it takes to answer a call and wake its thread. */
    private static final long NANOS_TO_WAKE = 5_000;

    /** Fewer callers than this are woken too soon to be worth a batch more. */
    private static final int MANY_CALLERS = 16;

    /** Two threads may race to lower it. The next quick reply puts that right. */
    private volatile long quickest = Long.MAX_VALUE;

    void observe(long nanos) {
        if (nanos < quickest) {
            quickest = nanos;
        }
    }

    /** Starts again, because a new connection may lead to a server that is further away. */
    void forget() {
        quickest = Long.MAX_VALUE;
    }

    /**
     * Returns whether waking so many callers takes longer than a round trip. The server would then stand idle meanwhile, so
     * the next batch should not wait for them all. On a slower link it should, or some of them would miss it.
     */
    boolean isShorterThanWaking(int callers) {
        return callers >= MANY_CALLERS && quickest < callers * NANOS_TO_WAKE;
    }

    /** Returns 0 until there has been a reply. */
    long nanos() {
        long known = quickest;
        return known == Long.MAX_VALUE ? 0 : known;
    }
}
