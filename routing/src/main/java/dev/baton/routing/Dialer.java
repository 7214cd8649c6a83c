package dev.baton.routing;

/** Opens connections to one destination. */
@FunctionalInterface
public interface Dialer {
    /** Connects, on a thread that may block. */
    Connection connect(boolean forSubscribing);
}
