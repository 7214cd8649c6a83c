package dev.baton.cdi.internal.guard;

import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Transactional;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Runs just outside {@code @Transactional}, for the two types of it that can commit a transaction. */
public abstract class AroundTransaction implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int PRIORITY = JtaTransactions.TRANSACTIONAL_PRIORITY - 5;

    AroundTransaction() {}

    @AroundInvoke
    @Nullable
    Object proceed(InvocationContext call) throws Exception {
        return JtaTransactions.proceedToTransaction(call);
    }

    @Interceptor
    @Priority(PRIORITY)
    @Transactional(Transactional.TxType.REQUIRED)
    static class Required extends AroundTransaction {
        private static final long serialVersionUID = 1L;
    }

    @Interceptor
    @Priority(PRIORITY)
    @Transactional(Transactional.TxType.REQUIRES_NEW)
    static class RequiresNew extends AroundTransaction {
        private static final long serialVersionUID = 1L;
    }
}
