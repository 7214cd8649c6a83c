package dev.baton.spring.internal.listener;

import dev.baton.Baton;
import dev.baton.guard.queue.Workers;
import dev.baton.spring.QueueListener;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.BeanTypes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.PriorityOrdered;

/** Runs the worker and the schedules of each {@link QueueListener}, from when the application has started until it begins to stop. */
public final class QueueListeners implements BeanPostProcessor, PriorityOrdered, SmartLifecycle {
    private record Listener(String bean, AnnotatedMethod method, QueueListener settings) {}

    private final ConfigurableListableBeanFactory beans;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Workers workers = new Workers();
    private volatile boolean running;

    public QueueListeners(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** It has a priority, so that it also sees the beans that other post-processors need. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        for (Listener listener : listenersOf(name, AopProxyUtils.ultimateTargetClass(bean))) {
            listeners.add(listener);
            // It is a lazy bean whose declared type did not show the annotation.
            if (running) {
                workers.start(beans.getBean(Baton.class), List.of(check(listener)));
            }
        }
        return bean;
    }

    /** Returns the names of the queues that have a listener. */
    public List<String> queueNames() {
        createLazyListeners();
        return listeners.stream()
                .map(listener -> listener.method.text(listener.settings.value()))
                .toList();
    }

    /** Nothing else would ever ask for such a bean. */
    private void createLazyListeners() {
        BeanTypes.notYetCreated(beans).forEach((name, type) -> {
            for (Listener listener : listenersOf(name, type)) {
                listener.method.explaining(() -> new BeanListener(listener.method, name));
                beans.getBean(name);
            }
        });
    }

    private List<Listener> listenersOf(String bean, Class<?> type) {
        return BeanTypes.methodsWith(BeanTypes.LISTENERS, type).stream()
                .map(method -> new AnnotatedMethod(method, type, beans))
                .map(method -> new Listener(
                        bean, method, method.annotation(QueueListener.class).orElseThrow()))
                .toList();
    }

    @Override
    public void start() {
        createLazyListeners();
        List<BeanListener> all = listeners.stream().map(this::check).toList();
        running = true;
        try {
            if (!all.isEmpty()) {
                workers.start(beans.getBean(Baton.class), all);
            }
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    private BeanListener check(Listener listener) {
        AnnotatedMethod method = listener.method;
        method.requireReachable();
        return method.explaining(() -> {
            BeanListener handler = new BeanListener(method, listener.bean);
            if (!running) {
                var unused = handler.invocable();
            }
            return handler;
        });
    }

    @Override
    public void stop() {
        running = false;
        workers.stop();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
