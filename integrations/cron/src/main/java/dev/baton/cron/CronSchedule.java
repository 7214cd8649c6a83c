package dev.baton.cron;

import static java.util.Objects.requireNonNull;

import dev.baton.queue.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Schedules from cron expressions. */
public final class CronSchedule {
    private static final Logger LOG = LoggerFactory.getLogger(CronSchedule.class);

    /** A longer expression is cut short in its schedule's description, which has a limit. */
    private static final int LONGEST_DESCRIBED = 500;

    private CronSchedule() {}

    /**
     * Returns the ticks of an expression in a time zone. It has five fields as in Unix, or six with seconds first as in
     * Spring, or is a word such as {@code @daily}. Its days are those that Unix or Spring would choose.
     *
     * <p>When the clocks change, a time of day still has one tick: at the change if it is skipped, and the first time
     * if it is repeated. An expression with {@code *} in its hours or minutes is an interval, and goes on through the
     * change.
     *
     * <p>An expression that never ticks, as {@code 0 6 30 2 *}, is a way to turn a schedule off. It is logged.
     *
     * @throws IllegalArgumentException that says what cannot be read
     */
    public static Schedule of(String expression, ZoneId zone) {
        requireNonNull(zone, "zone");
        String plain = expression.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
        Expression times;
        try {
            times = new Expression(plain);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("\"" + expression + "\" is not a cron expression: " + e.getMessage(), e);
        }
        Schedule schedule = times.isInterval() ? new Interval(times, zone) : new TimesOfDay(times, zone);
        if (schedule.next(Instant.now()).isEmpty()) {
            LOG.warn("The cron expression \"{}\" names no date that exists, so it never ticks", expression);
            schedule = time -> Optional.empty();
        }
        String shown = plain.length() > LONGEST_DESCRIBED ? plain.substring(0, LONGEST_DESCRIBED) + "..." : plain;
        return schedule.withDescription(shown + " in " + zone.getId());
    }
}
