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
 * <p>The payload is read as {@link BatonQueues#codec(Class)} says. Every attribute may hold property placeholders.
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
}
