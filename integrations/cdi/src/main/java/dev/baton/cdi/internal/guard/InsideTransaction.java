package dev.baton.cdi.internal.guard;

import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Transactional;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Runs just inside {@code @Transactional}, for the two types of it that can begin a transaction. */
public abstract class InsideTransaction implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int PRIORITY = JtaTransactions.TRANSACTIONAL_PRIORITY + 10;

    @Inject
    @SuppressWarnings({"serial", "NullAway.Init"}) // the container's proxies are serializable
    JtaTransactions transactions;

    InsideTransaction() {}

    @AroundInvoke
    @Nullable
    Object proceed(InvocationContext call) throws Exception {
        return transactions.proceedInTransaction(call);
    }

    @Interceptor
    @Priority(PRIORITY)
    @Transactional(Transactional.TxType.REQUIRED)
    static class Required extends InsideTransaction {
        private static final long serialVersionUID = 1L;
    }

    @Interceptor
    @Priority(PRIORITY)
    @Transactional(Transactional.TxType.REQUIRES_NEW)
    static class RequiresNew extends InsideTransaction {
        private static final long serialVersionUID = 1L;
    }
}
