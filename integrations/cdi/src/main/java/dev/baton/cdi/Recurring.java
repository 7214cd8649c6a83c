package dev.baton.cdi;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A schedule of a {@link QueueListener}. Each tick sends one message, however many instances run. Give it either
 * {@link #cron} or {@link #every}, where {@code -} turns it off for this instance.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface Recurring {
    /** Its name, by which a changed schedule supersedes the old one. */
    String name();

    /** The text that the listener's codec reads, which for most types is JSON. */
    String payload();

    /** The time between ticks, such as {@code 5m}. */
    String every() default "";

    /** A cron expression, such as {@code 0 6 * * *}. */
    String cron() default "";

    /** The time zone of {@link #cron}. By default, UTC. */
    String zone() default "";

    /** The group of its messages, if they have one. */
    String group() default "";

    /** Whether a tick sends a message although the last one has not been handled. */
    String overlap() default "false";

    /** Whether missed ticks send nothing. If not, they send one message together. */
    String skipMissedTicks() default "false";
}
