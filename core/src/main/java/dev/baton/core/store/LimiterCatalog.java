package dev.baton.core.store;

import dev.baton.limit.Limit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One limiter, as an operator sees it who does not know its limits. Its listings are the {@link Catalog}'s, and block. */
public interface LimiterCatalog {
    /** The most definitions that one limiter keeps. Beyond them, those that would expire first are dropped. */
    int MOST_DEFINITIONS = 100;

    /**
     * The limits of a handle, as a client has published them.
     *
     * @param lastUsed a client reports this about once a minute
     */
    record Definition(List<Limit> limits, Instant lastUsed) {}

    /**
     * What is used of one limit.
     *
     * @param isStored whether the server has usage in the limit's window, even if all of it has come back
     * @param used may be above the limit's capacity, after a debt or under a larger limit
     * @param retryAfter the time until it has room for one more permit, unless it is a limit of zero
     * @param resetAfter the time until nothing is used
     */
    record Reading(Limit limit, boolean isStored, long used, Duration retryAfter, Duration resetAfter) {}

    /** {@code blockedFor} is zero if there is no block. */
    record SubjectState(List<Reading> readings, Duration blockedFor, long openReservations) {}

    /** Gives the definitions whose usage may still be stored, the one used last first. */
    CompletableFuture<List<Definition>> definitions();

    /** Returns the subjects that have usage or a block. */
    Listing<String> subjects(ListingQuery query);

    Listing<String> blockedSubjects(ListingQuery query);

    /** Returns the windows in which any subject has usage, whether or not a definition has them. */
    Listing<LimitWindow> windows(ListingQuery query);

    /**
     * Reads a subject's usage, in whichever place it is counted, and changes nothing. There must be 1 to 16 limits, of
     * different windows.
     */
    CompletableFuture<SubjectState> read(String subject, List<Limit> limits);

    /** Reads limits that are all shared, on the same terms. */
    CompletableFuture<List<Reading>> readShared(List<Limit> limits);

    /** Forgets a subject's usage in up to 16 windows that are not shared, and its block and reservations. */
    CompletableFuture<?> forget(String subject, Collection<LimitWindow> windows);

    /** Ends a subject's block, and leaves its usage. */
    CompletableFuture<?> unblock(String subject);
}
