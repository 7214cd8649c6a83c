package dev.baton.cdi.internal;

import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;

/** Runs the application's code on a thread that is not the container's, as if it were. */
@DiscoveredSingleton
public final class RequestScope {
    /** Some work, and what it throws. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    private final Instance<RequestContextController> controllers;

    // This bean is made while the application starts.
    private final ClassLoader application = Thread.currentThread().getContextClassLoader();

    @Inject
    RequestScope(Instance<RequestContextController> controllers) {
        this.controllers = controllers;
    }

    /** Runs work with the application's class loader, and in a request scope of its own unless one is active. */
    public <T, E extends Exception> T run(Work<T, E> work) throws E {
        Thread thread = Thread.currentThread();
        ClassLoader former = thread.getContextClassLoader();
        thread.setContextClassLoader(application);
        try (Instance.Handle<RequestContextController> controller = controllers.getHandle()) {
            boolean activated = controller.get().activate();
            try {
                return work.run();
            } finally {
                if (activated) {
                    controller.get().deactivate();
                }
            }
        } finally {
            thread.setContextClassLoader(former);
        }
    }
}
