package dev.baton.cdi;

import dev.baton.queue.Delivery;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has a bean's method handle a queue's messages while the application runs, each in a request scope of its own. Its one
 * parameter is the payload or its {@link Delivery}. Returning acknowledges the message, and throwing retries it. If it
 * returns a {@code CompletionStage} or a {@code Uni}, the end of that work does. Its value is the message's result.
 *
 * <p>Values are stored as {@link BatonQueues#codec(Class)} says. Every attribute may hold a <code>${property}</code>.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface QueueListener {
    /** The name of the queue. */
    String value();

    /** How many messages this instance handles at once. */
    String concurrency() default "1";

    /** The deliveries before a message is a dead letter. By default the queue's stored limit holds, or else 10. */
    String maxAttempts() default "";

    /** The pause before the first retry. Each later one is twice as long. */
    String firstBackoff() default "1s";

    /** The most that a pause grows to. */
    String longestBackoff() default "10m";

    /** The time after which the method is interrupted, and its attempt has failed. By default there is none. */
    String timeout() default "";

    /** How long the messages of an instance that has died stay hidden from the others. */
    String visibilityTimeout() default "30s";

    /** How long a shutdown lets running handlers finish. */
    String gracePeriod() default "10s";

    /** The most messages of one group in flight, across all instances. With 1, each group is in order. */
    String groupConcurrency() default "";

    /** Whether {@link #maxAttempts} and {@link #groupConcurrency} replace those that are stored with the queue. */
    String storeLimits() default "false";

    /** Limits on starting messages, across all instances, such as {@code 100/s, 5000/h}. */
    String pace() default "";

    /** The same for each group. */
    String groupPace() default "";

    /** The messages that are sent on a schedule while this listener runs. */
    Recurring[] schedules() default {};
}
