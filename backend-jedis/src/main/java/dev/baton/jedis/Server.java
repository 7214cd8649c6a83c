package dev.baton.jedis;

import redis.clients.jedis.Connection;

/** One server and the way to connect to it. Equal values share a connection, and {@code toString} names the server. */
interface Server {
    /** Returns a connection that is ready for commands. It hands the socket to {@link Line#own} as early as it can. */
    Connection connect(Line line) throws Exception;
}
