package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.queue.ScheduleStatus;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** One queue's schedules on the server. Times are milliseconds on its clock. */
public interface ScheduleStore {
    /** The rank of a declarer that the server has not answered yet. */
    long NO_RANK = 0;

    /**
     * One registration of a recurring message.
     *
     * @param fingerprint equal for equal definitions, and made of letters and digits
     * @param number tells it from its client's other declarers
     * @param replaces whether it takes the place of another definition that its own client had declared
     */
    record Declarer(
            String schedule,
            String fingerprint,
            long number,
            boolean replaces,
            Optional<String> description,
            boolean skipsMissedTicks) {}

    /** Where a declarer's definition stands among those of its name. */
    enum Standing {
        CURRENT,
        SUPERSEDED,
        REMOVED
    }

    /**
     * What a declarer is told.
     *
     * @param rank for its next call
     * @param attendedSince since when the schedule has had a declarer without a break
     */
    record Reading(Standing standing, long rank, OptionalLong nextTick, long attendedSince, long now) {}

    /** Says that a declarer is alive. It must do so every 30 seconds. */
    CompletableFuture<Reading> declare(Declarer declarer, long rank);

    /**
     * Stores the following tick, unless something has changed since the reading. Its answer is whether it did.
     *
     * @param owed the tick to send the message for, if any
     */
    CompletableFuture<Boolean> advance(
            Declarer declarer, Reading reading, OptionalLong following, OptionalLong owed, EncodedMessage message);

    CompletableFuture<?> leave(Declarer declarer);

    /** Its answer is whether there was such a schedule. */
    CompletableFuture<Boolean> remove(String schedule);

    /** The first page has an empty cursor. */
    CompletableFuture<Page<ScheduleStatus>> list(String cursor, int max);
}
