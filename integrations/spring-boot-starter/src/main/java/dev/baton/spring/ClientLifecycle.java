package dev.baton.spring;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.baton.Baton;
import dev.baton.guard.RunningCalls;
import dev.baton.spring.internal.Libraries;
import dev.baton.spring.internal.guard.GuardPostProcessor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Has the client start before everything that uses it, and stop afterwards.
 *
 * <p>It is in the last phase to stop, so listeners, the web server and most executors have stopped by then. It waits for
 * the work that is left. The client is closed later, when beans are destroyed. What it runs on may stop before that, so this
 * is made to stop just ahead of it. A connection factory is then started again by {@link FactoryRestart}. On anything
 * else that stops, this closes the client itself.
 */
final class ClientLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    static final String BEAN_NAME = "batonLifecycle";

    private final ConfigurableListableBeanFactory beans;
    private final RunningCalls calls;
    private final Duration timeout;

    private volatile boolean running;
    // A context can also stop and start again, and a closed client could not.
    private volatile boolean closing;

    ClientLifecycle(ConfigurableListableBeanFactory beans, RunningCalls calls, Duration timeout) {
        this.beans = beans;
        this.calls = calls;
        this.timeout = timeout;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    /** Even with lazy initialization, a server that cannot be used fails the start. */
    @Override
    public void start() {
        ownClients().forEach(beans::getBean);
        declareDependencies();
        running = true;
    }

    /** A context also hears the events of its children. Lazy beans may have been created since the start. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().getAutowireCapableBeanFactory().equals(beans)) {
            closing = true;
            declareDependencies();
        }
    }

    @Override
    public void stop() {
        running = false;
        calls.awaitNone(
                timeout, () -> existing(Executor.class).map(beans::getSingleton).anyMatch(ClientLifecycle::isBusy));
        for (String name : ownClients()) {
            boolean losesItsServer = !factoriesOf(name).stream().allMatch(this::isConnectionFactory);
            if (closing && losesItsServer && beans.getSingleton(name) instanceof Baton client) {
                client.close();
            }
        }
    }

    /** Returns the connection factories that the clients need until they are destroyed, once the context is closing. */
    List<Lifecycle> factoriesNeededToClose() {
        return ownClients().stream()
                .flatMap(client -> factoriesOf(client).stream())
                .filter(factory -> closing && isConnectionFactory(factory))
                .map(factory -> (Lifecycle) requireNonNull(beans.getSingleton(factory)))
                .toList();
    }

    private boolean isConnectionFactory(String name) {
        return Libraries.SPRING_DATA_REDIS && beans.getSingleton(name) instanceof RedisConnectionFactory;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Spring stops and destroys a bean after those that depend on it. These use the client without having it injected. */
    private void declareDependencies() {
        for (String client : ownClients()) {
            Stream.concat(beans.getBean(GuardPostProcessor.class).guardedBeans().stream(), existing(Executor.class))
                    .forEach(user -> beans.registerDependentBean(client, user));
            List<String> factories = factoriesOf(client);
            factories.forEach(factory -> beans.registerDependentBean(factory, BEAN_NAME));
            Iterable<String> users = Traverser.<String>forGraph(name -> List.of(beans.getDependentBeans(name)))
                    .breadthFirst(client);
            Streams.stream(users)
                    .filter(user -> !factories.isEmpty() && !user.equals(BEAN_NAME) && isLifecycle(user))
                    .toList()
                    .forEach(user -> beans.registerDependentBean(BEAN_NAME, user));
        }
    }

    /** A pool that is still running is one that was told to finish its tasks, which Spring leaves until it is destroyed. */
    private static boolean isBusy(@Nullable Object executor) {
        if (executor instanceof ThreadPoolTaskExecutor pool) {
            return pool.isRunning() && pool.getActiveCount() + pool.getQueueSize() > 0;
        }
        return executor instanceof ThreadPoolTaskScheduler scheduler
                && scheduler.isRunning()
                && scheduler.getActiveCount() > 0;
    }

    /** A client of the parent context is not this one's to close. */
    private List<String> ownClients() {
        return List.of(beans.getBeanNamesForType(Baton.class, false, false));
    }

    private List<String> factoriesOf(String client) {
        return Stream.of(beans.getDependenciesForBean(client))
                .filter(name -> isLifecycle(name) && !(beans.getSingleton(name) instanceof Executor))
                .toList();
    }

    private boolean isLifecycle(String name) {
        return beans.getSingleton(name) instanceof Lifecycle;
    }

    private Stream<String> existing(Class<?> type) {
        return Stream.of(beans.getBeanNamesForType(type, false, false)).filter(beans::containsSingleton);
    }
}
