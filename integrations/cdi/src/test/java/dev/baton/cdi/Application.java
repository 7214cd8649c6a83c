package dev.baton.cdi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** An application on Weld, with a configuration and a class loader of its own. */
final class Application {
    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private final List<Class<?>> beans = new ArrayList<>();

    static Application embedded() {
        return new Application().with("baton.uri=embedded:");
    }

    /** Each is a name and a value. A name in capitals is an environment variable's. */
    Application with(String... settings) {
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            (parts[0].matches("[A-Z_\\d]+") ? variables : properties).put(parts[0], parts[1]);
        }
        return this;
    }

    Application with(Class<?>... more) {
        return with(List.of(more));
    }

    Application with(Collection<Class<?>> more) {
        beans.addAll(more);
        return this;
    }

    Config config() {
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(new PropertiesConfigSource(properties, "test", 100), new EnvConfigSource(variables, 300))
                .build();
    }

    WeldContainer start() {
        Thread thread = Thread.currentThread();
        ClassLoader former = thread.getContextClassLoader();
        ClassLoader own = new ClassLoader(former) {};
        ConfigProviderResolver.instance().registerConfig(config(), own);
        thread.setContextClassLoader(own);
        try {
            return new Weld()
                    .skipShutdownHook()
                    .addBeanClasses(beans.toArray(Class<?>[]::new))
                    .initialize();
        } finally {
            thread.setContextClassLoader(former);
        }
    }

    void assertRefused(String message) {
        assertThatThrownBy(() -> start().close()).hasStackTraceContaining(message);
    }
}
