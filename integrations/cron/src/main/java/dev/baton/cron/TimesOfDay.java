package dev.baton.cron;

import dev.baton.queue.Schedule;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** Ticks when a zone's clocks first reach or pass each time of an expression. */
record TimesOfDay(Expression times, ZoneId zone) implements Schedule {
    @Override
    public Optional<Instant> next(Instant time) {
        return times.firstFrom(latestShownBy(time).plusSeconds(1)).map(this::firstReached);
    }

    /** Returns the latest time that the clocks have shown, which is not the present one while an hour is repeated. */
    private LocalDateTime latestShownBy(Instant time) {
        ZonedDateTime present = time.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(present.toLocalDateTime());
        return change != null && !time.isBefore(change.getInstant())
                ? change.getDateTimeBefore().minusSeconds(1)
                : present.toLocalDateTime();
    }

    private Instant firstReached(LocalDateTime time) {
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        return change != null && change.isGap()
                ? change.getInstant()
                : time.atZone(zone).withEarlierOffsetAtOverlap().toInstant();
    }
}
