package dev.baton.spring.internal.console;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.spring.BatonProperties;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Mounts the console where {@code baton.console.*} asks for it, or fails the start and says why it cannot.
 *
 * <p>The console is a handler like a controller's, and no filter or servlet of its own. So it comes after every filter, and
 * Spring Security's rules see its path just as they see any other.
 */
@Configuration(proxyBeanMethods = false)
public final class ConsoleConfiguration {
    private static final String CONSOLE = "dev.baton.console.Console";
    private static final String MAPPING = "batonConsoleMapping";

    /** Ahead of the controllers, as Actuator is, since one of them may take every path for a single-page application. */
    static final int MAPPING_ORDER = -100;

    ConsoleConfiguration() {}

    @Bean
    SmartInitializingSingleton batonConsoleCheck(Environment environment, ConfigurableBeanFactory beans) {
        return () -> {
            if (isEnabled(environment)) {
                requireMounted(beans);
            } else {
                refuseSettingsWithoutSwitch(Binder.get(environment));
            }
        };
    }

    private static void requireMounted(ConfigurableBeanFactory beans) {
        if (beans.containsBean(MAPPING)) {
            // With lazy initialisation, a wrong setting would otherwise fail the first request.
            beans.getBean(MAPPING);
        } else if (ClassUtils.isPresent(CONSOLE, beans.getBeanClassLoader())) {
            throw new ConfigurationException(
                    "baton.console.enabled is true, but this application has no web server on"
                            + " Spring MVC or WebFlux. Add one, or set it to false here and run the command baton console instead");
        } else {
            throw new ConfigurationException(
                    "baton.console.enabled is true, but the console is missing. Add the dependency dev.baton:baton-console");
        }
    }

    /** With {@code enabled=false}, the other settings are there for the profile that turns it on. */
    private static void refuseSettingsWithoutSwitch(Binder binder) {
        Map<String, String> given = binder.bind("baton.console", Bindable.mapOf(String.class, String.class))
                .orElse(Map.of());
        if (!given.isEmpty()
                && !binder.bind("baton.console.enabled", String.class).isBound()) {
            throw new ConfigurationException("The settings under baton.console would have no effect, since"
                    + " baton.console.enabled is not set. Set it to true or false");
        }
    }

    private static boolean isEnabled(Environment environment) {
        return Binder.get(environment)
                .bind("baton.console.enabled", Boolean.class)
                .orElse(false);
    }

    static final class Enabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isEnabled(context.getEnvironment());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Enabled.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = {CONSOLE, "org.springframework.web.servlet.DispatcherServlet"})
    static final class OnMvc {
        @Bean(MAPPING)
        org.springframework.web.servlet.HandlerMapping batonConsoleMapping(
                Baton baton, BatonProperties settings, Environment environment) {
            return new MvcConsole(new MountedConsole(baton, settings.console(), environment)).mapping();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Enabled.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(name = CONSOLE)
    static final class OnWebFlux {
        @Bean(MAPPING)
        org.springframework.web.reactive.HandlerMapping batonConsoleMapping(
                Baton baton, BatonProperties settings, Environment environment) {
            return new WebFluxConsole(new MountedConsole(baton, settings.console(), environment)).mapping();
        }
    }
}
