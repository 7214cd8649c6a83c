package dev.baton.jedis;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Knows which server is the primary for a key. Only {@link #lookUp} blocks. */
interface Routes {
    /** Returns the primary, or null until a lookup has succeeded. */
    @Nullable
    Server primary(byte[] key);

    default boolean isPrimary(Server server) {
        return server.equals(primary(new byte[0]));
    }

    /** Returns where a MOVED or an ASK points, or null if these routes do not follow redirects. */
    default @Nullable Server follow(JedisRedirectionException redirect) {
        return null;
    }

    /** Returns whether lookups go on when no call has met trouble. */
    default boolean polls() {
        return false;
    }

    /**
     * Asks the servers who the primaries are, and throws an exception of the SPI if none can tell.
     *
     * @param suspects servers that have just failed, been slow or turned out to be replicas
     */
    default void lookUp(Set<Server> suspects) {}

    /** Stops a lookup that is under way, and all later ones. */
    default void close() {}
}
