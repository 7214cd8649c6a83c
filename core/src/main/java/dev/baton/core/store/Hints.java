package dev.baton.core.store;

import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The messages by which scripts tell one client that something has changed. Any may be lost, late or repeated. Each
 * reader runs on a driver's thread.
 */
public interface Hints {
    /** A ticket has been handed its lock, until {@code expiry} on the server's clock. */
    record Handed(String ticketId, long token, long expiry) {}

    void onLockHanded(Consumer<Handed> reader);

    /** A script has served as much of a line as it may, and has stopped at the ticket with this id. A poll serves more. */
    void onLineStopped(Consumer<String> reader);

    /** The lease of the ticket with this id has been revoked. */
    void onLeaseRevoked(Consumer<String> reader);

    /** A member has come or gone, or has given up partitions. */
    void onRosterChanged(Consumer<ObjectName> reader);

    void onLatchOpened(Consumer<ObjectName> reader);

    void onMessageDue(Consumer<ObjectName> reader);

    /** The message with this id, whose result this client waits for, has ended. */
    void onMessageEnded(BiConsumer<ObjectName, String> reader);
}
