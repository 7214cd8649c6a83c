package dev.baton.spi;

import java.util.OptionalLong;

/**
 * A {@link Backend} that also takes calls whose keys are in several slots, and sends all calls over one connection, in
 * the order in which it gets them.
 * Core can then combine calls on different objects, which makes a busy client several times as fast.
 *
 * <p>The backend does not vouch for the server, which may be a proxy in front of several shards. Core proves for itself
 * that one server has every key, and does so again for each new connection.
 */
public interface MultiSlotCaller {
    /**
     * Returns a number for the open connection that would carry the next call, whatever its keys. No later connection of
     * this backend has the same number. Core asks before each combined call, so the method must be cheap, and must not
     * wait for the network.
     *
     * @return empty while no connection is open, and always on a Cluster
     */
    OptionalLong connectionNumber();
}
