package dev.baton.core.store;

import dev.baton.core.async.Deadline;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One {@link LimitSet} on the server. The script {@code limit/hand_over} says how the two places take turns. */
public interface LimiterStore {
    /** In place of a time of arrival, for a request that the server does not have in line. */
    long NOT_IN_LINE = 0;

    /** A result, or else the limits whose usage must first be fetched from the other place. */
    record Answer<T>(@Nullable T result, List<Turn> elsewhere) {
        public static <T> Answer<T> of(T result) {
            return new Answer<>(result, List.of());
        }
    }

    /** What a request asks for. {@code reservationLifetime} is zero if it makes no reservation. */
    record Demand(Cost cost, Duration reservationLifetime) {
        public static Demand of(Cost cost) {
            return new Demand(cost, Duration.ZERO);
        }
    }

    /**
     * A request that waits.
     *
     * @param arrival that of its last {@link Ruling}
     * @param patience for how much longer it will wait
     */
    record Waiting(Demand demand, long arrival, Duration waited, Duration patience) {
        public static Waiting notAtAll(Demand demand) {
            return new Waiting(demand, NOT_IN_LINE, Duration.ZERO, Duration.ZERO);
        }
    }

    /**
     * The answer to a {@link Demand}.
     *
     * @param arrival for a waiter that stays in line, when it arrived on the server's clock
     * @param record what names its reservation, or empty if it made none
     */
    record Ruling(Decision decision, long arrival, String record) {
        public static Ruling of(Decision decision) {
            return new Ruling(decision, NOT_IN_LINE, "");
        }
    }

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

    CompletableFuture<Answer<Decision>> acquire(String subject, long permits, Deadline deadline);

    /** As {@link #acquire}, for different amounts or a reservation. */
    CompletableFuture<Answer<Ruling>> request(String subject, Demand demand, Deadline deadline);

    /** As {@link #request}, on a server whose memory is full. It never asks for usage to be moved. */
    CompletableFuture<Ruling> requestWhenFull(String subject, Demand demand);

    /**
     * Asks for waiters that have been admitted already, in their order of arrival. Those that stay in line replace what
     * the server had listed under this id.
     */
    CompletableFuture<Answer<List<Ruling>>> waitInLine(
            String subject, String lineId, List<Waiting> waiters, Deadline deadline);

    /** Its result is whether the reservation was still there to be settled. */
    CompletableFuture<Answer<Boolean>> settle(String subject, String record, Cost actual, Deadline deadline);

    CompletableFuture<Answer<Decision>> peek(String subject, Deadline deadline);

    /** Blocks the subject in this place. */
    CompletableFuture<Boolean> block(String subject, Duration duration, Deadline deadline);

    /** Forgets the subject's block and reservations in this place, and its usage of the limits that are not shared. */
    CompletableFuture<Boolean> reset(String subject, Deadline deadline);

    /** Has the server keep these limits for at least so long, as a {@link LimiterCatalog.Definition}. */
    CompletableFuture<?> publish(Duration lifetime, Duration sinceUse);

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
