package dev.baton.spring;

import dev.baton.OutagePolicy;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Takes a permit before a bean's method runs, or throws {@link RateLimitedException}, which a controller answers with
 * 429. Every attribute may hold property placeholders.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RateLimited {
    /** The limits, each as {@link Limit#parse} reads it, or several with commas between them. */
    String[] limits();

    /** The subject, as a SpEL expression over the arguments. By default all calls share one. */
    String key() default "'all'";

    /** The limiter's name. Default: the names of the method and its class. */
    String name() default "";

    /**
     * The name of a {@code Plans<String>} bean, which gives the limits for each key. {@link #limits} are then for the keys
     * that have no plan.
     */
    String plans() default "";

    /** The {@link OutagePolicy}: throw, allow or deny. */
    String onOutage() default "throw";

    /** For how long at most a denial is {@linkplain RateLimiter#withLocalDenials repeated locally}, such as {@code 1s}. */
    String localDenials() default "";

    /** How many permits are {@linkplain RateLimiter#withPrefetch prefetched}, and for how long, as in {@code 100 for 200ms}. */
    String prefetch() default "";
}
