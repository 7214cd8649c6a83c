package dev.baton.spring;

import dev.baton.cron.CronSchedule;
import dev.baton.queue.WorkQueue;
import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A message that a {@link QueueListener}'s queue gets once for each tick, however many instances run, as
 * {@link WorkQueue#repeat} says. It has either {@link #cron} or {@link #every}. Every attribute may hold property
 * placeholders.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface Recurring {
    /** The schedule's name within its queue. A changed schedule of the same name supersedes the old one. */
    String name();

    /** The payload, as the text that the listener's codec reads: JSON for most types. */
    String payload();

    /** An expression for {@link CronSchedule#of}. With {@code -}, this instance does not declare the schedule. */
    String cron() default "";

    /** The time zone of {@link #cron}. It is UTC by default, since instances must agree on it. */
    String zone() default "";

    /** The time between ticks, such as {@code 5m}. With {@code -}, this instance does not declare the schedule. */
    String every() default "";

    /** Whether missed ticks are skipped. If not, one message makes up for them all. */
    String skipMissedTicks() default "false";

    /**
     * Whether a tick sends a message while the last one still waits or runs. If not, the message has the id
     * {@code schedule:} and the schedule's name.
     */
    String overlap() default "false";

    /** The message's group. By default it has none. */
    String group() default "";
}
