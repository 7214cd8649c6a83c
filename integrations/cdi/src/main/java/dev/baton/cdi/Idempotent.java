package dev.baton.cdi;

import dev.baton.cdi.internal.guard.Guarded;
import dev.baton.counter.KeyReusedException;
import dev.baton.guard.KeyInUseException;
import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method once for each key. A repeat gets the first result, or {@link KeyInUseException} while the first
 * call runs, or {@link KeyReusedException} if its arguments differ. After an exception or a rollback, the next call runs
 * the method again.
 *
 * <p>Each signed-in user has keys and results of their own, unless they are {@link #shared}. Every text attribute may
 * name a configuration property, as in <code>${payments.window:1d}</code>.
 */
@Guarded
@InterceptorBinding
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Idempotent {
    /** The key, as a template over the arguments, such as <code>{requestId}</code>. */
    @Nonbinding
    String key();

    /** The deduplicator's name. Without one, renaming the class or the method forgets all keys. */
    @Nonbinding
    String name() default "";

    /** Whether the method runs once in all for a key, whoever sends it, and every caller gets that result. */
    @Nonbinding
    boolean shared() default false;

    /** Whether a repeat must have the same data in its arguments. Headers, cookies and the container's objects never count. */
    @Nonbinding
    boolean checkRequest() default true;

    /** The arguments that may differ in a repeat, by name. */
    @Nonbinding
    String[] ignoring() default {};

    /** For how long a repeat gets the first result. */
    @Nonbinding
    String window() default "1d";

    /** For how long a key stays taken once its process has died or its call was cancelled. */
    @Nonbinding
    String timeout() default "5m";
}
