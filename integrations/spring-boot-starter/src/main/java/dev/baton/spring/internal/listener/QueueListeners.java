package dev.baton.spring.internal.listener;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.spring.QueueListener;
import dev.baton.spring.internal.AnnotatedMethod;
import dev.baton.spring.internal.BeanTypes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
    private final List<PreparedListener> prepared = new CopyOnWriteArrayList<>();
    private final List<Registration> registrations = new CopyOnWriteArrayList<>();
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
                launch(prepare(listener));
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
                listener.method.explaining(() -> new ListenerMethod(listener.method, name));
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

    /** All are checked before any starts, since a worker's thread would keep a failed application alive. */
    @Override
    public void start() {
        createLazyListeners();
        prepared.clear();
        List<PreparedListener> all = listeners.stream().map(this::prepare).toList();
        running = true;
        try {
            all.forEach(this::launch);
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    private PreparedListener prepare(Listener listener) {
        AnnotatedMethod method = listener.method;
        Baton baton = beans.getBean(Baton.class);
        method.requireReachable();
        return method.explaining(() -> {
            ListenerMethod handler = new ListenerMethod(method, listener.bean);
            if (!running) {
                var unused = handler.invocable();
            }
            ListenerSettings settings = ListenerSettings.of(method, listener.settings, baton);
            prepared.forEach(other -> settings.requireAgreementWith(other.settings));
            PreparedListener ready = new PreparedListener(baton, handler, settings);
            prepared.add(ready);
            return ready;
        });
    }

    /** Some mistakes, such as a schedule's payload that is too large, show only now. */
    private void launch(PreparedListener listener) {
        try {
            listener.start(registrations::add);
        } catch (IllegalArgumentException e) {
            throw listener.settings.method().mistake(String.valueOf(e.getMessage()), e);
        }
    }

    /** The grace periods run side by side. */
    @Override
    public void stop() {
        running = false;
        registrations.stream()
                .map(each -> CompletableFuture.runAsync(each::close, task -> new Thread(task, "baton-stop").start()))
                .toList()
                .forEach(CompletableFuture::join);
        registrations.clear();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
