package dev.baton.spring;

import dev.baton.queue.Delivery;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has a singleton's method handle a queue's messages while the application runs. Its one parameter is the payload or
 * its {@link Delivery}. Returning acknowledges the message, and throwing retries it. If it suspends, or returns a future
 * or a reactive type, the end of that work does.
 *
 * <p>What it returns is the message's result, for a sender who has {@linkplain dev.baton.queue.Message#withResultKeptFor
 * asked}. It may throw {@link dev.baton.queue.PermanentFailureException} or {@link dev.baton.queue.RetryAfterException}.
 * Through the {@code Delivery} it can report progress, or put the message off.
 *
 * <p>The payload is read, and the result stored, as {@link BatonQueues#codec(Class)} says. Every attribute may hold property placeholders.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface QueueListener {
    /** The queue's name. */
    String value();

    /** How many messages are handled at once. */
    String concurrency() default "1";

    /** How long a dead consumer keeps its messages from others. */
    String visibilityTimeout() default "30s";

    /**
     * How often a message is delivered before it goes to the dead letters. It is stored with the queue, as
     * {@link dev.baton.queue.QueueOptions} says. By default the queue's own limit holds, or else 10.
     */
    String maxAttempts() default "";

    /** How long a shutdown waits for the handlers that are running. */
    String gracePeriod() default "10s";

    /** How long the method may take before it is interrupted and its attempt has failed. By default, any time. */
    String timeout() default "";

    /** The pause before the first retry. It doubles with each attempt. */
    String firstBackoff() default "1s";

    /** The longest pause before a retry. */
    String longestBackoff() default "10m";

    /**
     * How many messages of one group may be in flight, across all instances. With 1, each group is in order. It is stored
     * with the queue. By default the queue's own cap holds, if it has one.
     */
    String groupConcurrency() default "";

    /**
     * Whether each start {@linkplain dev.baton.queue.WorkQueue#storeLimits replaces the limits} that are stored with the
     * queue by {@link #maxAttempts} and {@link #groupConcurrency}. If not, stored ones hold, and a difference is logged.
     */
    String storeLimits() default "false";

    /** How fast messages are started, across all instances: limits such as {@code 100/s}, with commas between them. */
    String pace() default "";

    /** As {@link #pace}, for each group. One that is over its limits holds up no worker, and uses no attempt. */
    String groupPace() default "";

    /** The messages that the queue gets on a schedule, for as long as some instance has this listener running. */
    Recurring[] schedules() default {};
}
