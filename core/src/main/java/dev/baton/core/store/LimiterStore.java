package dev.baton.core.store;

import dev.baton.core.async.Deadline;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One {@link LimitSet} on the server. The script {@code limit/hand_over} says how the two places take turns. */
public interface LimiterStore {
    /** A decision, or else the limits whose usage must first be fetched from the other place. */
    record Answer(@Nullable Decision decision, List<Turn> elsewhere) {}

    /** The number that says in which place a limit's usage is counted. It rises with each move. */
    record Turn(Limit limit, long number) {}

    /** A subject's usage of one limit, on its way to another key. Only the scripts read it. */
    @SuppressWarnings("ArrayRecordComponent") // it is only passed on
    record Snapshot(byte[] bytes) {}

    record HandedOver(long turn, Snapshot usage) {}

    /** Where a subject has usage of a limit. */
    record StoredUsage(String subject, Limit limit, UsagePlace place) {}

    LimitSet limits();

    /** Returns the store of other limits, or of another place, of the same limiter. */
    LimiterStore with(LimitSet other);

    CompletableFuture<Answer> acquire(String subject, long permits, Deadline deadline);

    /** As {@link #acquire}, on a server whose memory is full. It never asks for usage to be moved. */
    CompletableFuture<Decision> acquireWhenFull(String subject, long permits);

    CompletableFuture<Answer> peek(String subject, Deadline deadline);

    /** Its answer is whether the subject's usage has ever moved between the places. */
    CompletableFuture<Boolean> refund(String subject, long permits, Deadline deadline);

    /** Forgets the usage of the limits that are not shared. Its answer is that of {@link #refund}. */
    CompletableFuture<Boolean> reset(String subject, Deadline deadline);

    /** Ends this place's turn for the set's one limit, and points to the other place for so many milliseconds. */
    CompletableFuture<HandedOver> handOver(String subject, long turn, long keepMillis, Deadline deadline);

    /** Begins this place's turn for the set's one limit, and remembers it for at least so many milliseconds. */
    CompletableFuture<?> takeOver(String subject, HandedOver given, long keepMillis, Deadline deadline);

    /** Reads a subject's usage of the set's one limit. */
    CompletableFuture<Snapshot> copy(String subject);

    /** Adds another subject's usage of the set's one limit, less what an earlier call has added of it. */
    CompletableFuture<?> absorb(String subject, Snapshot usage);

    /**
     * Finds the usage of the carried limits, in both places, by subjects that start with a prefix. The iterator blocks for
     * each page, and can be interrupted.
     */
    Iterator<List<StoredUsage>> findUsage(String subjectPrefix);
}
