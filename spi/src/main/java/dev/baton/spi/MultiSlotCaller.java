package dev.baton.spi;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link Backend} that also takes calls whose keys are in several slots, and sends all calls over one connection, in
 * the order in which it gets them.
 * Core can then combine calls on different objects, which makes a busy client several times as fast.
 *
 * <p>An address may lead to a proxy in front of several shards. So for each new connection core tests that one server has
 * every key now, and asks {@link #isDirect} whether that will last.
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

    /**
     * Finds out whether that connection belongs to one server for as long as it lasts. One to a proxy that picks a server
     * for each command does not, since the proxy may gain a shard at any time. {@code WAIT 0 1} tells them apart: it has
     * no key and is about the connection's own writes, so such a proxy refuses it. Some do that by closing the connection,
     * which must not be the one that carries calls.
     *
     * @return false if in doubt. It fails as a call does if the server could not be asked
     */
    CompletableFuture<Boolean> isDirect();
}
