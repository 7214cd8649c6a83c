package dev.baton.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.baton.Baton;
import dev.baton.guard.Plans;
import dev.baton.guard.method.SelfCallCheck;
import dev.baton.spring.Idempotent;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.BeanTypes;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AbstractBeanFactoryAwareAdvisingPostProcessor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/**
 * Puts the guards around annotated methods. They go inside {@code @Async} and method security, so that a lock covers
 * the work and a replay is authorized, and outside other advice, so that a lock wraps a transaction.
 */
@SuppressWarnings("serial") // it is never serialized
public final class GuardPostProcessor extends AbstractBeanFactoryAwareAdvisingPostProcessor
        implements SmartInitializingSingleton {
    // Spring Security's advisors have orders in the hundreds, and that of @Async has the first of all.
    private static final int ADVICE_ORDER = 1000;

    private final ConfigurableListableBeanFactory beans;
    private final Map<AnnotatedMethod, Supplier<GuardedMethod>> methods = new ConcurrentHashMap<>();
    private final Set<String> guardedBeans = ConcurrentHashMap.newKeySet();
    private final Set<Class<?>> withoutSelfCalls = ConcurrentHashMap.newKeySet();

    public GuardPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        advisor = new DefaultPointcutAdvisor(
                new StaticMethodMatcherPointcut() {
                    @Override
                    public boolean matches(Method method, Class<?> type) {
                        return AnnotationUtils.isCandidateClass(type, BeanTypes.GUARDS)
                                && BeanTypes.hasAny(BeanTypes.GUARDS, AopUtils.getMostSpecificMethod(method, type));
                    }
                },
                (MethodInterceptor) this::intercept);
        setBeforeExistingAdvisors(true);
        setProxyTargetClass(true);
        // Brokers' post-processors have the last order, and keep the bean that they are shown for their listeners.
        setOrder(Ordered.LOWEST_PRECEDENCE - 1);
    }

    /** Returns the names of the beans that it has put guards around. */
    public Set<String> guardedBeans() {
        return Collections.unmodifiableSet(guardedBeans);
    }

    /** Returns the names of the {@link Plans} beans that annotations use. */
    Stream<String> planNames() {
        return methods.keySet().stream().flatMap(method -> GuardedMethod.plansOf(method).stream());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
        // A repository has its annotations on an interface that its target does not implement.
        Stream<Class<?>> ofProxyAlone = bean instanceof Advised proxy
                ? Stream.of(proxy.getProxiedInterfaces()).filter(each -> !each.isAssignableFrom(type))
                : Stream.empty();
        for (Class<?> each : Stream.concat(Stream.of(type), ofProxyAlone).toList()) {
            if (register(name, each, bean instanceof Advised)) {
                guardedBeans.add(name);
            }
        }
        Object guarded = super.postProcessAfterInitialization(bean, name);
        Advisor guards = requireNonNull(advisor);
        if (guarded instanceof Advised proxy && proxy.indexOf(guards) == 0 && proxy.getAdvisorCount() > 1) {
            proxy.removeAdvisor(0);
            List<Advisor> others = List.of(proxy.getAdvisors());
            int place = placeAmong(others);
            if (others.stream().skip(place).anyMatch(other -> isFrom("security", other))) {
                refuseReplays(type);
            }
            proxy.addAdvisor(place, guards);
        }
        return guarded;
    }

    /** A bean that is lazy, or of another scope, is checked now too, so that its mistakes fail the start. */
    @Override
    public void afterSingletonsInstantiated() {
        BeanTypes.notYetCreated(beans).forEach((name, type) -> register(name, type, true));
        methods.values().forEach(method -> requireNonNull(method.get()));
    }

    /** Notes a bean's guarded methods, and returns whether it has any. */
    private boolean register(String name, Class<?> type, boolean mayHaveProxy) {
        List<Method> guarded = BeanTypes.methodsWith(BeanTypes.GUARDS, type);
        for (Method each : guarded) {
            AnnotatedMethod method = annotated(each, type);
            method.requireReachable();
            if (Modifier.isFinal(type.getModifiers()) && !mayHaveProxy) {
                throw method.mistake("a proxy cannot extend a final class or a record", null);
            } else if (isLifeCycleCallback(name, method)) {
                throw method.mistake(
                        "Spring calls it on the bean itself, past the proxy. Use an @EventListener, such as one for ApplicationReadyEvent",
                        null);
            }
            var unused = guardsOf(method);
        }
        if (!guarded.isEmpty() && !withoutSelfCalls.contains(type)) {
            SelfCallCheck.run(ClassUtils.getUserClass(type), new SpringProxies());
            withoutSelfCalls.add(type);
        }
        return !guarded.isEmpty();
    }

    private boolean isLifeCycleCallback(String bean, AnnotatedMethod annotated) {
        Method method = annotated.method();
        MergedAnnotations annotations = MergedAnnotations.from(method);
        List<@Nullable String> callbacks = new ArrayList<>();
        if (InitializingBean.class.isAssignableFrom(annotated.owner())) {
            callbacks.add("afterPropertiesSet");
        }
        if (DisposableBean.class.isAssignableFrom(annotated.owner())) {
            callbacks.add("destroy");
        }
        if (beans.containsBeanDefinition(bean)) {
            callbacks.add(beans.getBeanDefinition(bean).getInitMethodName());
            callbacks.add(beans.getBeanDefinition(bean).getDestroyMethodName());
        }
        return annotations.isPresent("jakarta.annotation.PostConstruct")
                || annotations.isPresent("jakarta.annotation.PreDestroy")
                || (method.getParameterCount() == 0 && callbacks.contains(method.getName()));
    }

    /** Returns the place behind the last advisor of a low order that comes before the transaction's. */
    private static int placeAmong(List<Advisor> others) {
        int place = 0;
        for (int i = 0; i < others.size() && !isFrom("transaction", others.get(i)); i++) {
            if (others.get(i) instanceof Ordered ordered && ordered.getOrder() < ADVICE_ORDER) {
                place = i + 1;
            }
        }
        return place;
    }

    private static boolean isFrom(String project, Advisor other) {
        return other.getAdvice().getClass().getName().startsWith("org.springframework." + project + ".");
    }

    private void refuseReplays(Class<?> type) {
        List<Method> idempotent = BeanTypes.methodsWith(Set.of(Idempotent.class), type);
        if (!idempotent.isEmpty()) {
            throw annotated(idempotent.get(0), type)
                    .mistake(
                            "a repeat would get its result unauthorized, since transactions are ordered before method security. Put it on a bean that calls this one",
                            null);
        }
    }

    private AnnotatedMethod annotated(Method method, Class<?> type) {
        // All Spring Data repositories have the same target class, which does not implement their interfaces.
        Class<?> owner = method.getDeclaringClass().isAssignableFrom(type)
                ? ClassUtils.getUserClass(type)
                : method.getDeclaringClass();
        return new AnnotatedMethod(method, owner, beans);
    }

    /** The guards need the client and the codecs, which may be made after their bean. */
    private Supplier<GuardedMethod> guardsOf(AnnotatedMethod annotated) {
        return methods.computeIfAbsent(
                annotated,
                method -> Suppliers.memoize(() -> {
                    Baton baton = beans.getBean(Baton.class);
                    return method.explaining(() -> GuardedMethod.of(baton, method));
                }));
    }

    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        Class<?> type = AopUtils.getTargetClass(requireNonNull(call.getThis()));
        return guardsOf(annotated(AopUtils.getMostSpecificMethod(call.getMethod(), type), type))
                .get()
                .invoke((ProxyMethodInvocation) call);
    }
}
