package dev.baton.cdi;

import dev.baton.cdi.internal.guard.Guarded;
import dev.baton.guard.LimitDeniedException;
import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Takes a permit before a bean's method runs, or throws {@link LimitDeniedException}. A {@code Uni} takes one for each
 * subscription. Every attribute may name a configuration property, as in <code>${search.limits}</code>.
 */
@Guarded
@InterceptorBinding
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RateLimited {
    /** The limits, such as {@code 100 per minute}. One text may hold several, with commas between them. */
    @Nonbinding
    String[] limits();

    /** Whose calls are counted together, as a template such as <code>{user}</code>. By default, everyone's. */
    @Nonbinding
    String key() default "all";

    /** The limiter's name, which by default is that of the class and the method. */
    @Nonbinding
    String name() default "";

    /** The {@code @Named} bean of type {@code Plans<String>} that gives a key limits of its own. */
    @Nonbinding
    String plans() default "";

    /** What a call does while the server is away: throw, allow or deny. */
    @Nonbinding
    String onOutage() default "throw";

    /** The longest time for which a denial is repeated without asking the server, such as {@code 1s}. */
    @Nonbinding
    String localDenials() default "";

    /** How many permits are taken ahead, and for how long, as in {@code 100 for 200ms}. */
    @Nonbinding
    String prefetch() default "";
}
