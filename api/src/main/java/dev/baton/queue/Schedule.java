package dev.baton.queue;

import dev.baton.Durations;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When a recurring message is sent. Its ticks are fixed instants, the same for every instance and whenever it asks, so
 * {@code time.plusSeconds(60)} is no schedule.
 *
 * <p>Instances tell a changed schedule from the same one by its description and by a sample of its ticks. A sample can
 * miss a small change to a schedule of your own, such as one more holiday, so change its description with it.
 */
@FunctionalInterface
public interface Schedule {
    /** Returns the first tick after {@code time}, or nothing if there are no more. */
    Optional<Instant> next(Instant time);

    /** Returns how listings show this schedule. */
    default Optional<String> description() {
        return Optional.empty();
    }

    /** Returns whether missed ticks are skipped. If not, one message makes up for them all. */
    default boolean skipsMissedTicks() {
        return false;
    }

    /** Returns this schedule with a description of up to 1 KiB. */
    default Schedule withDescription(String description) {
        return new AdjustedSchedule(this, Optional.of(Checks.name("description", description)), skipsMissedTicks());
    }

    /**
     * Returns this schedule, but with no message for a tick that was missed. A tick is missed if no instance had the
     * schedule declared at the time, or none could send its message within a minute.
     */
    default Schedule skippingMissedTicks() {
        return new AdjustedSchedule(this, description(), true);
    }

    /** Ticks at each multiple of {@code period} since 1970 began in UTC. */
    static Schedule fixedRate(Duration period) {
        long millis = Checks.period("period", period).toMillis();
        Schedule ticks =
                time -> Optional.of(Instant.ofEpochMilli((Math.floorDiv(time.toEpochMilli(), millis) + 1) * millis));
        return ticks.withDescription("every " + Durations.format(Duration.ofMillis(millis)));
    }
}
