package dev.baton.jedis;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Knows which server is the primary for a key. Only {@link #refresh} blocks. */
interface Routes {
    /** Returns the primary, or null until a refresh has succeeded. */
    @Nullable
    Server primary(byte[] key);

    default boolean isPrimary(Server server) {
        return server.equals(primary(new byte[0]));
    }

    /** Returns where a MOVED or an ASK points, or null if these routes do not follow redirects. */
    default @Nullable Server follow(JedisRedirectionException redirect) {
        return null;
    }

    /**
     * Asks the servers who the primaries are, if that is worthwhile. One thread calls it, a few times a second. It
     * throws an exception of the SPI if no server can tell.
     *
     * @param suspects servers that have just failed, been slow or turned out to be replicas
     */
    default void refresh(Lines lines, Set<Server> suspects) {}
}
