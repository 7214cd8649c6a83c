package dev.baton.spring;

import com.google.common.base.Preconditions;
import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;

/** Runs a worker for each {@link QueueListener}, from when the application has started until it begins to stop. */
final class QueueListeners implements BeanPostProcessor, SmartLifecycle {
    private record Listener(String bean, Site site, QueueListener settings) {}

    private final ConfigurableBeanFactory beans;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final List<Registration> workers = new CopyOnWriteArrayList<>();

    QueueListeners(ConfigurableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
        if (AnnotationUtils.isCandidateClass(type, QueueListener.class)) {
            MethodIntrospector.selectMethods(type, (MethodIntrospector.MetadataLookup<QueueListener>)
                            method -> AnnotatedElementUtils.findMergedAnnotation(method, QueueListener.class))
                    .forEach((method, settings) -> listeners.add(
                            new Listener(name, new Site(method, method.getDeclaringClass(), beans), settings)));
        }
        return bean;
    }

    List<String> queueNames() {
        return listeners.stream()
                .map(listener -> listener.site.text(listener.settings.value()))
                .toList();
    }

    /** All are checked before any starts, since a worker's thread would keep a failed application alive. */
    @Override
    public void start() {
        listeners.stream()
                .map(listener -> listener.site.explaining(() -> prepare(listener)))
                .toList()
                .forEach(worker -> workers.add(worker.get()));
    }

    private Supplier<Registration> prepare(Listener listener) {
        Site site = listener.site;
        QueueListener settings = listener.settings;
        Preconditions.checkArgument(
                site.method().getParameterCount() == 1
                        && site.method().getReturnType() == void.class
                        && beans.isSingleton(listener.bean),
                "a listener is a singleton's method that has one parameter and returns void");
        ResolvableType parameter = ResolvableType.forMethodParameter(site.method(), 0);
        boolean whole = parameter.toClass() == Delivery.class;
        WorkQueue<Object> queue = beans.getBean(Baton.class)
                .queue(
                        site.text(settings.value()),
                        site.codec(whole ? parameter.getGeneric(0) : parameter),
                        QueueOptions.defaults()
                                .withVisibilityTimeout(site.duration(settings.visibilityTimeout()))
                                .withMaxAttempts(site.number(settings.maxAttempts())));
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(site.number(settings.concurrency()))
                .withGracePeriod(site.duration(settings.gracePeriod()));
        Object bean = beans.getBean(listener.bean);
        Method method = AopUtils.selectInvocableMethod(site.method(), bean.getClass());
        ReflectionUtils.makeAccessible(method);
        return () -> queue.work(options, delivery -> {
            try {
                method.invoke(bean, whole ? delivery : delivery.payload());
            } catch (InvocationTargetException e) {
                ReflectionUtils.rethrowException(e.getTargetException());
            }
        });
    }

    /** The grace periods run side by side. */
    @Override
    public void stop() {
        workers.stream()
                .map(worker ->
                        CompletableFuture.runAsync(worker::close, task -> new Thread(task, "baton-stop").start()))
                .toList()
                .forEach(CompletableFuture::join);
        workers.clear();
    }

    @Override
    public boolean isRunning() {
        return !workers.isEmpty();
    }
}
