package dev.baton.cron;

import dev.baton.queue.Schedule;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** Ticks whenever a zone's clocks show a time of an expression: twice if they repeat it, and never if they skip it. */
record Interval(Expression times, ZoneId zone) implements Schedule {
    @Override
    public Optional<Instant> next(Instant time) {
        Instant start = time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        Instant end = start.atZone(zone).plus(Expression.LONGEST_GAP).toInstant();
        // Each turn searches from one change of the clocks to the next.
        while (start.isBefore(end)) {
            ZoneOffset offset = zone.getRules().getOffset(start);
            Optional<Instant> tick =
                    times.firstFrom(LocalDateTime.ofInstant(start, offset)).map(shown -> shown.toInstant(offset));
            ZoneOffsetTransition change = zone.getRules().nextTransition(start);
            if (tick.isEmpty() || change == null || tick.get().isBefore(change.getInstant())) {
                return tick;
            }
            start = change.getInstant();
        }
        return Optional.empty();
    }
}
