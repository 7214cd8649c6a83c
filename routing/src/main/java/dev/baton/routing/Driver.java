package dev.baton.routing;

/** Opens connections. One of Baton's own neither logs in, reconnects nor sends anything twice. */
public interface Driver {
    /** Connects, on a thread that may block. */
    Connection connect(String host, int port, boolean forSubscribing);

    /** Ends the driver's connections and threads. */
    default void close() {}
}
