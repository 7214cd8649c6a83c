package dev.baton.queue;

import dev.baton.internal.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When a recurring message is sent. Its ticks are fixed instants, the same for every instance and whenever it asks, so
 * {@code time.plusSeconds(60)} is no schedule.
 */
@FunctionalInterface
public interface Schedule {
    /** Returns the first tick after {@code time}, or nothing if there are no more. */
    Optional<Instant> next(Instant time);

    /** Ticks at each multiple of {@code period} since 1970 began in UTC. */
    static Schedule fixedRate(Duration period) {
        long millis = Checks.period("period", period).toMillis();
        return time -> Optional.of(Instant.ofEpochMilli((Math.floorDiv(time.toEpochMilli(), millis) + 1) * millis));
    }
}
