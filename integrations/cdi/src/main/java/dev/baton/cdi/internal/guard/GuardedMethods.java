package dev.baton.cdi.internal.guard;

import dev.baton.ConfigurationException;
import dev.baton.cdi.RateLimited;
import dev.baton.cdi.internal.Placeholders;
import dev.baton.guard.RunningCalls;
import dev.baton.guard.method.SelfCallCheck;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The application's guarded methods. All are prepared at the start, so that a mistake fails it. */
@ApplicationScoped
public class GuardedMethods {
    private record Key(Class<?> beanClass, Method method) {}

    private final Map<Key, GuardedMethod> prepared = new ConcurrentHashMap<>();

    @Inject
    @SuppressWarnings("NullAway.Init") // a client proxy needs a constructor without parameters
    GuardFactory factory;

    @Produces
    @Singleton
    static RunningCalls runningCalls() {
        return new RunningCalls();
    }

    void prepareAll(
            @Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) Startup start,
            BeanManager beans,
            UnusedPlansCheck plans) {
        // Quarkus intercepts a bean's calls to itself. The specification lets other containers pass them by.
        boolean interceptsSelfCalls = beans.getClass().getName().startsWith("io.quarkus.");
        List<Class<?>> classes = beans.getBeans(Object.class, Any.Literal.INSTANCE).stream()
                .<Class<?>>map(Bean::getBeanClass)
                .distinct()
                .toList();
        List<ConfigurationException> mistakes = new ArrayList<>();
        for (Class<?> beanClass : classes) {
            try {
                List<BeanMethod> methods = BeanMethod.annotatedIn(beanClass, BeanMethod.GUARDS);
                methods.forEach(method -> of(beanClass, method.method()));
                if (!methods.isEmpty() && !interceptsSelfCalls) {
                    SelfCallCheck.run(beanClass, BeanMethod.INTERCEPTION);
                }
            } catch (ConfigurationException mistake) {
                mistakes.add(mistake);
            }
        }
        // One start reports a mistake of every bean.
        if (!mistakes.isEmpty()) {
            mistakes.stream().skip(1).forEach(mistakes.get(0)::addSuppressed);
            throw mistakes.get(0);
        }
        plans.run(prepared.keySet().stream()
                .flatMap(key -> BeanMethod.running(key.method, key.beanClass).annotation(RateLimited.class).stream())
                .map(limit -> Placeholders.resolve(limit.plans())));
    }

    GuardedMethod of(Class<?> beanClass, Method method) {
        Key key = new Key(beanClass, method);
        GuardedMethod known = prepared.get(key);
        if (known == null) {
            // It may create beans that call guarded methods, which a map's own computation must not.
            GuardedMethod created = factory.create(BeanMethod.running(method, beanClass));
            known = prepared.computeIfAbsent(key, unused -> created);
        }
        return known;
    }
}
