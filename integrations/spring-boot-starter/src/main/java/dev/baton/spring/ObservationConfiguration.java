package dev.baton.spring;

import dev.baton.Baton;
import dev.baton.BatonTracer;
import dev.baton.guard.client.HealthReport;
import dev.baton.micrometer.BatonMetrics;
import dev.baton.micrometer.BatonTracing;
import dev.baton.queue.PayloadCodec;
import dev.baton.spring.internal.listener.QueueListeners;
import io.micrometer.observation.ObservationRegistry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Meters, traces and a health indicator, where the application has Micrometer and Actuator. */
@Configuration(proxyBeanMethods = false)
final class ObservationConfiguration {
    ObservationConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static final class Metrics {
        @Bean
        BatonMetrics batonMetrics() {
            return new BatonMetrics();
        }

        @Bean
        SmartInitializingSingleton batonQueueGauges(
                Baton baton, BatonMetrics metrics, BatonProperties settings, QueueListeners listeners) {
            return () -> Stream.concat(settings.monitoredQueues().stream(), listeners.queueNames().stream())
                    .distinct()
                    .forEach(name -> metrics.monitor(baton.queue(name, PayloadCodec.bytes())));
        }
    }

    /**
     * The registry is looked up once every bean is there. Asking for it while the client is made would make a cycle with any
     * meter binder that uses the client.
     */
    @Configuration(proxyBeanMethods = false)
    static final class Traces implements SmartInitializingSingleton {
        private final ListableBeanFactory beans;
        private volatile ObservationRegistry registry = ObservationRegistry.NOOP;

        Traces(ListableBeanFactory beans) {
            this.beans = beans;
        }

        /** There is no tracer, and so no cost, without a registry. A condition could not see one that Boot declares later. */
        @Bean
        @ConditionalOnMissingBean
        @Nullable
        BatonTracer batonTracer() {
            String[] registries = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                    beans, ObservationRegistry.class, /* includeNonSingletons= */ true, /* allowEagerInit= */ false);
            return registries.length == 0 ? null : new BatonTracing(() -> registry);
        }

        @Override
        public void afterSingletonsInstantiated() {
            beans.getBeanProvider(ObservationRegistry.class).ifUnique(found -> registry = found);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @Conditional(HealthEnabled.class)
    static final class Boot3Health {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator batonHealthIndicator(Baton baton) {
            return () -> {
                HealthReport report = HealthReport.of(baton);
                return org.springframework.boot.actuate.health.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @Conditional(HealthEnabled.class)
    static final class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator batonHealthIndicator(Baton baton) {
            return () -> {
                HealthReport report = HealthReport.of(baton);
                return org.springframework.boot.health.contributor.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    /** As Boot's own condition, which is in another package in each major version. */
    static final class HealthEnabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Binder binder = Binder.get(context.getEnvironment());
            return binder.bind("management.health.baton.enabled", Boolean.class)
                    .orElse(binder.bind("management.health.defaults.enabled", Boolean.class)
                            .orElse(true));
        }
    }
}
