package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.guard.client.ClientSettings;
import dev.baton.spring.internal.Libraries;
import dev.baton.spring.internal.web.ServletConfiguration;
import dev.baton.spring.internal.web.WebFluxConfiguration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Fails the start for settings that this application could not honour, or says why they are not for it. */
@Configuration(proxyBeanMethods = false)
final class UnusedSettings {
    private static final Logger LOG = LoggerFactory.getLogger(UnusedSettings.class);

    UnusedSettings() {}

    /** It is imported, and so looks for a client before the starter declares its own. */
    @Bean
    @ConditionalOnBean(value = Baton.class, search = SearchStrategy.CURRENT)
    SmartInitializingSingleton batonOwnClientCheck(Environment environment, ConfigurableListableBeanFactory beans) {
        return () -> {
            List<OwnClient> clients = Stream.of(beans.getBeanNamesForType(Baton.class))
                    .map(name -> OwnClient.named(name, beans))
                    .toList();
            if (clients.stream().noneMatch(OwnClient::standsInForATest)) {
                refuseClientSettings(
                        name -> !valueOf(name, environment).isEmpty()
                                && clients.stream().noneMatch(client -> client.mayRead(name)),
                        beans,
                        "the application has a Baton bean of its own. Have that bean read the property with @Value, set"
                                + " it on the bean's builder instead, or remove the bean and use a BatonCustomizer");
            }
        };
    }

    @Bean
    SmartInitializingSingleton batonParentsClientCheck(ApplicationContext context) {
        return () -> {
            ApplicationContext parent = context.getParent();
            if (parent != null && context.getBeanNamesForType(Baton.class).length == 0) {
                refuseClientSettings(
                        name -> {
                            String value = valueOf(name, context.getEnvironment());
                            return !value.isEmpty() && !value.equals(valueOf(name, parent.getEnvironment()));
                        },
                        context,
                        "this context uses its parent's client. Move that to the parent, or declare a Baton bean here");
            }
        };
    }

    /** A worker or a test often has the properties of the web process, and with no requests nothing is left unguarded. */
    @Bean
    SmartInitializingSingleton batonWebServerCheck(BatonProperties settings, ListableBeanFactory beans) {
        return () -> {
            String rules = Stream.concat(
                            settings.http().keySet().stream().map(name -> "baton.http." + name),
                            settings.idempotency().keySet().stream().map(name -> "baton.idempotency." + name))
                    .collect(Collectors.joining(", "));
            boolean filtersRequests = Stream.of(ServletConfiguration.class, WebFluxConfiguration.class)
                    .anyMatch(type -> beans.getBeanNamesForType(type).length > 0);
            if (!rules.isEmpty() && !filtersRequests) {
                LOG.warn(
                        "This context does not apply {}, since it has no web server on servlets or WebFlux. That is"
                                + " right for a worker or a test that shares the web process's properties",
                        rules);
            }
        };
    }

    @Bean
    SmartInitializingSingleton batonMissingLibraryCheck(BatonProperties settings) {
        return () -> {
            if (!settings.monitoredQueues().isEmpty() && !Libraries.MICROMETER) {
                throw new ConfigurationException("baton.monitored-queues would have no effect without Micrometer. Add"
                        + " spring-boot-starter-actuator, or remove it");
            }
        };
    }

    private static void refuseClientSettings(Predicate<String> isUnused, ListableBeanFactory beans, String reason) {
        List<String> unused = Stream.concat(
                        ClientSettings.names().stream().filter(isUnused),
                        Stream.of(beans.getBeanNamesForType(BatonCustomizer.class)))
                .toList();
        if (!unused.isEmpty()) {
            throw new ConfigurationException(String.join(" and ", unused) + " would have no effect, since " + reason);
        }
    }

    /** Returns a property, which may be a list, as text. It is empty if the property is not set. */
    private static String valueOf(String name, Environment environment) {
        return String.join(
                        ",", Binder.get(environment).bind(name, String[].class).orElse(new String[0]))
                .strip();
    }
}
