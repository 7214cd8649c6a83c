package dev.baton.core.call;

/** The quickest round trip to the server so far, which is the time that a call spends in the network and in no queue. */
final class LinkDelay {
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

    /** Returns 0 until there has been a reply. */
    long nanos() {
        long known = quickest;
        return known == Long.MAX_VALUE ? 0 : known;
    }
}
