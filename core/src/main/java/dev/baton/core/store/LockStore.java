package dev.baton.core.store;

import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * All locks, semaphores and elections on the server. The calls about a ticket are Baton's own: they serve a wait or a
 * lease that has been admitted, so no bound on pending calls refuses them.
 */
public interface LockStore {
    /**
     * The answer to a renewal.
     *
     * @param validUntil the time on the client's timers until which the lease is now valid, or nothing if it has ended
     * @param revoked whether a forced release has ended it
     */
    record Renewal(OptionalLong validUntil, boolean revoked) {}

    /** Some of a lock's holders, and the front of its line. A holder that is listed on one page may be listed on another too. */
    record HolderPage(
            List<StoredHolder> holders, long waiters, List<LockStatus.Waiter> line, Optional<String> nextCursor) {}

    /** Throws unless the backend can wait for replicas. */
    void requireWaitingForReplicas();

    /** Returns a new ticket of this client's. {@code id} is one that it has not used yet. */
    Ticket newTicket(LockSpec lock, String id);

    /** The server first forgets the tickets that the client has {@code givenUp} by the time that this is sent. */
    PreparedCall<TicketStatus> acquire(Ticket ticket, boolean joinsLine, Supplier<List<Ticket>> givenUp);

    /** Asks about tickets that are in one lock's line. */
    CompletableFuture<List<TicketStatus>> poll(List<Ticket> tickets);

    /** Has a lease last for at least another term. */
    CompletableFuture<Renewal> renew(Ticket ticket, Duration term);

    /** Puts back, for another term, a lease that the server has forgotten. It has been held for {@code age}. */
    CompletableFuture<Renewal> restore(Ticket ticket, long token, Duration term, Duration age);

    /**
     * Releases a lease that an application has used, so its minimum hold applies. Its answer is whether it was held.
     *
     * @param termForNext for how long to hand the lock to the next in line, or zero for the server's short time
     */
    PreparedCall<Boolean> release(Ticket ticket, Duration termForNext);

    /** Has the server forget a ticket that no application has used, whether it waits or holds. */
    PreparedCall<Boolean> withdraw(Ticket ticket);

    /**
     * Moves a grant from the ticket {@code oldId} to this one, unless it has ended.
     *
     * @param waitsOutPause whether it must not run while holders are restoring their leases
     */
    CompletableFuture<Optional<Grant>> transfer(Ticket ticket, String oldId, boolean waitsOutPause);

    /** Revokes every lease. Its answer is an upper bound on their tokens, or nothing if there was none. */
    CompletableFuture<OptionalLong> forceRelease(LockSpec lock);

    /** Revokes one holder. Its answer is whether that was still as it had been seen. */
    CompletableFuture<Boolean> revoke(LockSpec lock, StoredHolder holder);

    /** Reads the first page of a lock's holders, or the one at a cursor, and up to {@code mostWaiters} of its line. */
    CompletableFuture<HolderPage> holders(LockSpec lock, Optional<String> cursor, int mostWaiters);

    /** As {@link #holders} with no waiters, as Baton's own call. */
    CompletableFuture<HolderPage> holdersForWait(LockSpec lock, Optional<String> cursor);

    /** Returns the text by which another client can take over these tickets' grants. */
    String export(List<Ticket> tickets);

    /** Reads such a text, and gives each ticket this label. It throws an {@link IllegalArgumentException} for any other. */
    List<Ticket> readExport(String text, String label);
}
