package dev.baton.spring;

import dev.baton.Baton;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Closes a client that runs on a connection factory just before that factory stops, which is before beans are
 * destroyed. Its leases could not be released afterwards.
 */
final class ClientLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    private final ConfigurableListableBeanFactory beans;
    private volatile boolean running;
    // A context can also stop and start again, and a closed client could not.
    private volatile boolean closing;

    ClientLifecycle(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        closing |= event.getApplicationContext().getAutowireCapableBeanFactory().equals(beans);
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        if (closing
                && Stream.of(beans.getDependenciesForBean("baton"))
                        .map(beans::getSingleton)
                        .anyMatch(SmartLifecycle.class::isInstance)
                && beans.getSingleton("baton") instanceof Baton baton) {
            baton.close();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Connection factories are in phase zero, and higher phases stop first. */
    @Override
    public int getPhase() {
        return 1;
    }
}
