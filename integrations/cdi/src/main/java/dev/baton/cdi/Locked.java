package dev.baton.cdi;

import dev.baton.cdi.internal.guard.Guarded;
import dev.baton.lock.LeaseLostException;
import dev.baton.lock.LockTimeoutException;
import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method under a lock, which {@link CurrentLease} then gives. The lock is reentrant, and is held until the
 * method's {@code CompletionStage} or {@code Uni} has ended, and so has its JTA transaction or its caller's.
 *
 * <p>A call throws {@link LockTimeoutException} if the wait runs out, and {@link LeaseLostException} if the lease was
 * lost on the way. A loss prevents the commit of every transaction under the lock, and cancels a {@code Uni}. Every
 * attribute may name a configuration property, as in <code>${orders.wait:5s}</code>.
 */
@Guarded
@InterceptorBinding
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Locked {
    /** The lock's name, as a template over the arguments, such as <code>order:{order.id}</code>. */
    @Nonbinding
    String key();

    /** How long a call waits for the lock, which may be {@code 0}. */
    @Nonbinding
    String waitFor() default "10s";

    /** How long a dead holder keeps others waiting. A live one renews its lease. */
    @Nonbinding
    String term() default "30s";
}
