package dev.baton.spring;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.baton.Baton;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;

/** Puts the guards around annotated methods, outside all other advice, so that a lock wraps a transaction. */
@SuppressWarnings("serial") // it is never serialized
final class GuardPostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor
        implements SmartInitializingSingleton {
    private static final Set<Class<? extends Annotation>> ANNOTATIONS =
            Set.of(Locked.class, RateLimited.class, Idempotent.class);

    private record Plan(Ending ending, List<Guard> guards) {}

    private final ConfigurableBeanFactory beans;
    private final Map<Method, Supplier<Plan>> plans = new ConcurrentHashMap<>();

    GuardPostProcessor(ConfigurableBeanFactory beans) {
        this.beans = beans;
        advisor = new DefaultPointcutAdvisor(
                new StaticMethodMatcherPointcut() {
                    @Override
                    public boolean matches(Method method, Class<?> type) {
                        return AnnotationUtils.isCandidateClass(type, ANNOTATIONS)
                                && isGuarded(AopUtils.getMostSpecificMethod(method, type));
                    }
                },
                (MethodInterceptor) this::intercept);
        setBeforeExistingAdvisors(true);
        setProxyTargetClass(true);
    }

    private static boolean isGuarded(Method method) {
        return ANNOTATIONS.stream().anyMatch(type -> AnnotatedElementUtils.hasAnnotation(method, type));
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
        if (AnnotationUtils.isCandidateClass(type, ANNOTATIONS)) {
            ReflectionUtils.doWithMethods(
                    type, this::plan, ReflectionUtils.USER_DECLARED_METHODS.and(GuardPostProcessor::isGuarded));
        }
        return super.postProcessAfterInitialization(bean, name);
    }

    @Override
    public void afterSingletonsInstantiated() {
        plans.values().forEach(plan -> requireNonNull(plan.get()));
    }

    /** A plan needs the client and the codecs, which may be made after its bean. */
    private Supplier<Plan> plan(Method method) {
        return plans.computeIfAbsent(
                method,
                absent -> Suppliers.memoize(() -> {
                    Baton baton = beans.getBean(Baton.class);
                    Site site = new Site(method, beans);
                    return site.explaining(
                            () -> new Plan(Ending.of(method), Guards.of(baton, site, Ending.of(method))));
                }));
    }

    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        Plan plan = plan(AopUtils.getMostSpecificMethod(
                        call.getMethod(), AopUtils.getTargetClass(requireNonNull(call.getThis()))))
                .get();
        Guard.Body body = () -> ((ProxyMethodInvocation) call).invocableClone().proceed();
        for (Guard guard : Lists.reverse(plan.guards)) {
            Guard.Body inner = body;
            body = () -> plan.ending.call(() -> guard.enter(call.getArguments()), inner);
        }
        return body.run();
    }
}
