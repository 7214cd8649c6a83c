package dev.baton.cdi.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;
import static jakarta.interceptor.Interceptor.Priority.PLATFORM_AFTER;
import static jakarta.interceptor.Interceptor.Priority.PLATFORM_BEFORE;

import dev.baton.Baton;
import dev.baton.cdi.QueueListener;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.cdi.internal.PayloadCodecs;
import dev.baton.cdi.internal.RequestScope;
import dev.baton.cdi.internal.client.FailedStartExtension.StartFailed;
import dev.baton.cdi.internal.guard.BeanMethod;
import dev.baton.cdi.internal.observation.MonitoredQueues;
import dev.baton.guard.queue.Workers;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanContainer;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs each {@link QueueListener}, from after the application's observers of its start until before those of its end. */
@DiscoveredSingleton
final class QueueListeners {
    private static final Set<Class<?>> SCOPES = Set.of(ApplicationScoped.class, Singleton.class, RequestScoped.class);

    private final Workers workers = new Workers();
    private final BeanContainer beans;
    private final PayloadCodecs codecs;
    private final RequestScope scope;

    @Inject
    QueueListeners(BeanContainer beans, PayloadCodecs codecs, RequestScope scope) {
        this.beans = beans;
        this.codecs = codecs;
        this.scope = scope;
    }

    void start(@Observes @Priority(PLATFORM_AFTER) Startup event, Baton baton, MonitoredQueues gauges) {
        List<BeanListener> listeners = beans.getBeans(Object.class, Any.Literal.INSTANCE).stream()
                .flatMap(this::listenersOf)
                .toList();
        try {
            workers.start(baton, listeners);
            gauges.start(baton, workers.queueNames());
        } catch (RuntimeException e) {
            workers.stop();
            throw e;
        }
    }

    void stop(@Observes @Priority(PLATFORM_BEFORE) Shutdown event) {
        workers.stop();
    }

    void abandon(@Observes(notifyObserver = Reception.IF_EXISTS) StartFailed event) {
        workers.stop();
    }

    /** A producer's bean class is the one that declares it, which is a bean too. Only that one has the class as a type. */
    private Stream<BeanListener> listenersOf(Bean<?> bean) {
        return BeanMethod.annotatedIn(bean.getBeanClass(), List.of(QueueListener.class)).stream()
                .filter(method -> hasOwnType(bean) || isHiddenByTyped(bean))
                .map(method -> listener(bean, method));
    }

    private static boolean hasOwnType(Bean<?> bean) {
        return bean.getTypes().contains(bean.getBeanClass());
    }

    private boolean isHiddenByTyped(Bean<?> bean) {
        return beans.getBeans(bean.getBeanClass(), Any.Literal.INSTANCE).isEmpty();
    }

    private BeanListener listener(Bean<?> bean, BeanMethod method) {
        try {
            checkArgument(
                    SCOPES.contains(bean.getScope()),
                    "a listener's bean must be @ApplicationScoped, @Singleton or @RequestScoped");
            checkArgument(hasOwnType(bean), "its bean cannot be called as its own class. Add that to @Typed");
            Object reference = beans.getReference(bean, bean.getBeanClass(), beans.createCreationalContext(bean));
            return new BeanListener(method, reference, codecs, scope);
        } catch (IllegalArgumentException e) {
            throw method.mistake(String.valueOf(e.getMessage()), e);
        }
    }
}
