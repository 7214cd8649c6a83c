package dev.baton.cdi.internal.client;

import static jakarta.interceptor.Interceptor.Priority.LIBRARY_BEFORE;
import static jakarta.interceptor.Interceptor.Priority.PLATFORM_AFTER;
import static java.util.Objects.requireNonNull;

import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.BatonTracer;
import dev.baton.ConfigurationException;
import dev.baton.Durations;
import dev.baton.cdi.BatonCustomizer;
import dev.baton.cdi.internal.DiscoveredSingleton;
import dev.baton.guard.RunningCalls;
import dev.baton.guard.client.BatonListeners;
import dev.baton.guard.client.ClientSettings;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Connects before the application starts, and waits for guarded calls before its beans are destroyed. */
@DiscoveredSingleton
final class ClientLifecycle {
    private final Settings settings;
    private final Instance<BatonListener> listeners;
    private final Instance<BatonCustomizer> customizers;
    private final Instance<BatonTracer> tracers;
    private final Duration shutdownTimeout;

    private volatile boolean madeTheClient;

    @Inject
    ClientLifecycle(
            Settings settings,
            @Any Instance<BatonListener> listeners,
            @Any Instance<BatonCustomizer> customizers,
            Instance<BatonTracer> tracers) {
        this.settings = settings;
        this.listeners = listeners;
        this.customizers = customizers;
        this.tracers = tracers;
        try {
            shutdownTimeout =
                    Durations.parse(settings.text(Settings.SHUTDOWN_TIMEOUT).orElse("30s"));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(Settings.SHUTDOWN_TIMEOUT + " is wrong: " + e.getMessage(), e);
        }
    }

    Baton connect() {
        if (settings.text("baton.uri").isEmpty()) {
            throw new ConfigurationException("Baton has no server: baton.uri is not set, and the application has no"
                    + " Baton bean of its own. For tests, add baton-backend-embedded and set baton.uri=embedded:");
        }
        Baton.Builder builder = Baton.builder();
        ClientSettings.apply(builder, name -> settings.text(name).orElse(null));
        BatonListeners.register(builder, listeners.stream().toList());
        if (!tracers.isUnsatisfied()) {
            builder.tracer(tracers.get());
        }
        customizers.forEach(customizer -> customizer.customize(builder));
        madeTheClient = true;
        return builder.connect();
    }

    /** Beans are made on their first use, and a server that cannot be used must fail the start, ahead of the guards. */
    void start(@Observes @Priority(LIBRARY_BEFORE - 1) Startup event, Instance<Baton> clients) {
        Instance.Handle<Baton> client = clients.getHandle();
        requireNonNull(client.get().state());
        if (!madeTheClient) {
            refuseClientSettings(new OwnClient(client.getBean()));
        }
    }

    /** It comes after the application's own observers, which may be what ends that work. */
    void stop(@Observes @Priority(PLATFORM_AFTER) Shutdown event, Instance<RunningCalls> calls) {
        calls.forEach(each -> each.awaitNone(shutdownTimeout, () -> false));
    }

    private void refuseClientSettings(OwnClient own) {
        List<String> unused = Stream.concat(
                        ClientSettings.names().stream()
                                .filter(name -> settings.text(name).isPresent() && !own.mayRead(name)),
                        customizers
                                .handlesStream()
                                .map(each -> "the BatonCustomizer of "
                                        + each.getBean().getBeanClass().getName()))
                .toList();
        if (!unused.isEmpty() && !own.standsIn()) {
            throw new ConfigurationException(String.join(" and ", unused)
                    + " would have no effect, since the application has a Baton bean of its own. Have that bean read the"
                    + " property with @ConfigProperty, set it on the bean's builder instead, or remove the bean and use"
                    + " a BatonCustomizer");
        }
    }
}
