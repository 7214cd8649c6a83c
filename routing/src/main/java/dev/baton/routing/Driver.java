package dev.baton.routing;

/** Opens plain connections, on which it neither logs in, reconnects nor sends anything twice. */
public interface Driver {
    /** Connects, on a thread that may block, and passes the channel to {@link Channels#prepare}. */
    Connection connect(String host, int port, boolean forSubscribing);

    /** Ends the driver's connections and threads. */
    void close();
}
