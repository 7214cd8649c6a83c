package dev.baton.cdi.internal.guard;

import com.google.common.base.Throwables;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Intercepted;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Runs a method under its guards. It comes after Quarkus's security, so that nobody gets a stored result unchecked, and
 * before {@code @Transactional}, so that a lock outlasts the commit. A bean in a session is serialized with it.
 */
@Guarded
@Interceptor
@Priority(JtaTransactions.TRANSACTIONAL_PRIORITY - 10)
public class GuardInterceptor implements Serializable {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // the container's proxies are serializable
    private final GuardedMethods methods;

    private final Class<?> beanClass;

    @Inject
    GuardInterceptor(GuardedMethods methods, @Intercepted Bean<?> bean) {
        this.methods = methods;
        beanClass = bean.getBeanClass();
    }

    @AroundInvoke
    @Nullable
    Object guard(InvocationContext call) throws Exception {
        try {
            return methods.of(beanClass, call.getMethod()).invoke(call);
        } catch (Throwable failure) {
            Throwables.throwIfInstanceOf(failure, Error.class);
            throw (Exception) failure;
        }
    }
}
