package dev.baton.cdi;

import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** Starts Weld with the guards and a test's beans. */
final class GuardedContainers {
    private GuardedContainers() {}

    static WeldContainer start(Class<?>... beans) {
        return new Weld().skipShutdownHook().addBeanClasses(beans).initialize();
    }
}
