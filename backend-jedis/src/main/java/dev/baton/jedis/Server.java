package dev.baton.jedis;

/** One server and the way to connect to it. Equal values share a connection, and {@code toString} names the server. */
interface Server {
    /** Attaches an authenticated socket to the wire, which the caller closes if this fails. Blocks. */
    void connect(Wire wire) throws Exception;
}
