package dev.baton.spring.internal.transaction;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import dev.baton.spring.Locked;
import dev.baton.spring.internal.Libraries;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Makes a transaction that begins inside a {@link Locked} method depend on its lease. The guard is outside that
 * transaction and never sees it, so this listens to transaction managers, and adds advice just inside that of
 * {@code @Transactional}. Each reaches what the other cannot: a listener has no subscriber's context, and advice does
 * not see a {@code TransactionTemplate}.
 *
 * <p>It has no order, so that it comes after the post-processors that make proxies.
 */
public final class TransactionPostProcessor implements BeanPostProcessor {
    private final ListableBeanFactory beans;

    public TransactionPostProcessor(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof PlatformTransactionManager blocking
                && bean instanceof ConfigurableTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(new CommitCheck(blocking, this::leasesOfThread));
            manager.setTransactionExecutionListeners(listeners);
        }
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int i = advisors.length - 1; i >= 0; i--) {
                if (beginsTransactions(advisors[i])) {
                    proxy.addAdvice(i + 1, new InsideTransaction());
                }
            }
        }
        return bean;
    }

    /** A client that does not exist yet has given no lease, and a commit must not be what creates it. */
    private List<Lease> leasesOfThread() {
        List<Lease> leases = new ArrayList<>();
        for (BeanFactory level = beans;
                level instanceof ConfigurableListableBeanFactory each;
                level = each.getParentBeanFactory()) {
            for (String name : clientNames(each)) {
                if (each.getSingleton(name) instanceof Baton client) {
                    leases.addAll(client.currentLeases());
                }
            }
        }
        return leases;
    }

    /** Spring caches the answer once a context has started, but only to the question that may create factory beans. */
    private static String[] clientNames(ConfigurableListableBeanFactory level) {
        return level.getBeanNamesForType(Baton.class, true, level.isConfigurationFrozen());
    }

    /** The second form is that of Spring Data's repositories. Other advisors may create a bean when asked for advice. */
    private static boolean beginsTransactions(Advisor advisor) {
        return advisor instanceof BeanFactoryTransactionAttributeSourceAdvisor
                || (advisor instanceof DefaultPointcutAdvisor && advisor.getAdvice() instanceof TransactionInterceptor);
    }

    /** A bean in a session is serialized with its advice. */
    private record InsideTransaction() implements MethodInterceptor, Serializable {
        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            ThreadTransactions.dependOnEnclosingLocks();
            ThreadTransactions.reportToGuard(call);
            Object result = call.proceed();
            return Libraries.REACTOR ? ReactiveTransactions.joinGuards(result, call.getMethod()) : result;
        }
    }
}
