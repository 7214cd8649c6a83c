package dev.baton.cron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.queue.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Compares schedules with someone who watches a zone's clocks, minute by minute, around each change. */
class ClockChangeTest {
    private static final Duration AROUND = Duration.ofHours(3);

    private final Random random = new Random(1);

    @Test
    void everyZoneTicksAsTheManualSaysWheneverItIsAsked() {
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(id);
            ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2023-01-01T00:00:00Z"));
            for (int i = 0; i < 2 && change != null; i++) {
                check(zone, change);
                change = zone.getRules().nextTransition(change.getInstant());
            }
        }
    }

    @Test
    void soDoesOneThatSkipsAWholeDay() {
        ZoneId samoa = ZoneId.of("Pacific/Apia");
        ZoneOffsetTransition change = samoa.getRules().nextTransition(Instant.parse("2011-12-01T00:00:00Z"));
        assertThat(change.getDuration()).hasDays(1);
        check(samoa, change);
    }

    private void check(ZoneId zone, ZoneOffsetTransition change) {
        LocalDateTime affected = change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
        int hour = affected.getHour();
        int minute = affected.getMinute() + 10;
        Predicate<LocalDateTime> inHour = time -> time.getHour() == hour;
        check(zone, change, minute + " " + hour + " * * *", inHour.and(time -> time.getMinute() == minute));
        check(zone, change, "0 0,30 0-23 * * *", time -> time.getMinute() % 30 == 0);
        check(zone, change, "*/20 " + hour + " * * *", inHour.and(time -> time.getMinute() % 20 == 0));
        check(zone, change, "0 45 * * * *", time -> time.getMinute() == 45);
        check(zone, change, "0 */2 * * *", time -> time.getMinute() == 0 && time.getHour() % 2 == 0);
    }

    private void check(ZoneId zone, ZoneOffsetTransition change, String text, Predicate<LocalDateTime> isNamed) {
        Instant start = change.getInstant().minus(AROUND);
        Instant end = change.getInstant().plus(AROUND);
        boolean isInterval = !text.matches("[^*]* \\* \\* \\*");
        NavigableSet<Instant> ticks = new TreeSet<>();
        LocalDateTime latest = LocalDateTime.ofInstant(start, zone);
        for (Instant now = start.plusSeconds(60); now.isBefore(end); now = now.plusSeconds(60)) {
            LocalDateTime shown = LocalDateTime.ofInstant(now, zone);
            boolean firstPassesOne = false;
            while (latest.isBefore(shown)) {
                latest = latest.plusMinutes(1);
                firstPassesOne |= isNamed.test(latest);
            }
            if (isInterval ? isNamed.test(shown) : firstPassesOne) {
                ticks.add(now);
            }
        }

        NavigableSet<Instant> times = new TreeSet<>(ticks);
        times.add(change.getInstant());
        times.add(change.getInstant().minusNanos(1));
        random.longs(20, 0, AROUND.toMillis() * 2).mapToObj(start::plusMillis).forEach(times::add);
        Schedule schedule = CronSchedule.of(text, zone);
        for (Instant asked : times) {
            assertThat(schedule.next(asked).filter(end::isAfter).orElse(null))
                    .as("%s in %s after %s", text, zone, asked)
                    .isEqualTo(ticks.higher(asked));
        }
    }
}
