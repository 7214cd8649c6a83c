package dev.baton.spring;

import com.google.common.collect.Comparators;
import dev.baton.Baton;
import dev.baton.BatonListener;
import dev.baton.BatonTracer;
import dev.baton.ConfigurationException;
import dev.baton.Durations;
import dev.baton.guard.RunningCalls;
import dev.baton.guard.client.BatonListeners;
import dev.baton.guard.client.ClientSettings;
import dev.baton.redisson.RedissonBaton;
import dev.baton.spring.data.SpringDataBaton;
import dev.baton.spring.internal.codec.Codecs;
import dev.baton.spring.internal.console.ConsoleConfiguration;
import dev.baton.spring.internal.guard.AsyncCallerPostProcessor;
import dev.baton.spring.internal.guard.GuardPostProcessor;
import dev.baton.spring.internal.guard.UnreachedBeanCheck;
import dev.baton.spring.internal.listener.QueueListeners;
import dev.baton.spring.internal.transaction.TransactionPostProcessor;
import dev.baton.spring.internal.web.ServletConfiguration;
import dev.baton.spring.internal.web.WebFluxConfiguration;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.redisson.api.RedissonClient;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Sets up a {@link Baton} from {@code baton.*}, unless the application has one, and the annotations that use it. */
@AutoConfiguration
@EnableConfigurationProperties(BatonProperties.class)
@Import({
    UnusedSettings.class,
    ServletConfiguration.class,
    WebFluxConfiguration.class,
    ObservationConfiguration.class,
    ConsoleConfiguration.class
})
public final class BatonAutoConfiguration {
    private static final Duration SPRINGS_SHUTDOWN_TIMEOUT = Duration.ofSeconds(30);

    BatonAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    Baton baton(
            BatonProperties settings,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<BatonListener> listeners,
            ObjectProvider<BatonTracer> tracers,
            ObjectProvider<BatonCustomizer> customizers) {
        Baton.Builder builder = builder(settings, beans);
        ClientSettings.apply(builder, settings.ofClient()::get);
        BatonListeners.register(builder, listeners.orderedStream().toList());
        tracers.ifAvailable(builder::tracer);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.connect();
    }

    @Bean
    @Lazy
    BatonQueues batonQueues(Baton baton, ConfigurableListableBeanFactory beans) {
        return new BatonQueues(baton, new Codecs(beans));
    }

    @Bean
    static RunningCalls batonRunningCalls() {
        return new RunningCalls();
    }

    @Bean(ClientLifecycle.BEAN_NAME)
    static ClientLifecycle batonLifecycle(
            ConfigurableListableBeanFactory beans,
            RunningCalls calls,
            BatonProperties settings,
            Environment environment) {
        return new ClientLifecycle(beans, calls, shutdownTimeout(settings, environment));
    }

    @Bean
    static FactoryRestart batonFactoryRestart(ConfigurableListableBeanFactory beans) {
        return new FactoryRestart(beans);
    }

    @Bean
    static UnreachedBeanCheck batonUnreachedBeanCheck(ConfigurableListableBeanFactory beans) {
        return new UnreachedBeanCheck(beans);
    }

    @Bean
    static GuardPostProcessor batonGuards(ConfigurableListableBeanFactory beans) {
        return new GuardPostProcessor(beans);
    }

    @Bean
    static AsyncCallerPostProcessor batonAsyncCallers() {
        return new AsyncCallerPostProcessor();
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.transaction.ConfigurableTransactionManager")
    static BeanPostProcessor batonTransactions(ListableBeanFactory beans) {
        return new TransactionPostProcessor(beans);
    }

    @Bean
    static QueueListeners batonQueueListeners(ConfigurableListableBeanFactory beans) {
        return new QueueListeners(beans);
    }

    private static Duration shutdownTimeout(BatonProperties settings, Environment environment) {
        String given = settings.shutdownTimeout();
        if (given != null && !given.isBlank()) {
            try {
                return Durations.parse(given);
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException("baton.shutdown-timeout is wrong: " + e.getMessage(), e);
            }
        }
        Binder binder = Binder.get(environment);
        return Stream.of("spring.task.scheduling", "spring.task.execution")
                .map(pool -> binder.bind(pool + ".shutdown.await-termination-period", Duration.class)
                        .orElse(Duration.ZERO))
                .reduce(
                        binder.bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                                .orElse(SPRINGS_SHUTDOWN_TIMEOUT),
                        Comparators::max);
    }

    private static Baton.Builder builder(BatonProperties settings, ConfigurableListableBeanFactory beans) {
        String uri = settings.uri();
        String backend = settings.backend();
        if (uri != null && StringUtils.hasText(uri)) {
            return backend == null || backend.isBlank()
                    ? Baton.builder().uri(uri)
                    : Baton.builder().uri(uri).backend(backend);
        }
        if (StringUtils.hasText(backend)) {
            throw new ConfigurationException(
                    "baton.backend would have no effect, since baton.uri is not set. Set that too,"
                            + " or choose the driver with spring.data.redis.client-type");
        }
        // Redisson comes first, since its own starter also registers a connection factory.
        return client(beans, "org.redisson.api.RedissonClient")
                .map(client -> RedissonBaton.wrap((RedissonClient) client))
                .or(() -> client(beans, "org.springframework.data.redis.connection.RedisConnectionFactory")
                        .map(factory -> SpringDataBaton.wrap((RedisConnectionFactory) factory)))
                .orElseThrow(
                        () -> new ConfigurationException(
                                "Baton has no server: baton.uri is not set, and there is no RedisConnectionFactory or RedissonClient bean"));
    }

    private static Optional<Object> client(ConfigurableListableBeanFactory beans, String typeName) {
        if (!ClassUtils.isPresent(typeName, beans.getBeanClassLoader())) {
            return Optional.empty();
        }
        Class<?> type = ClassUtils.resolveClassName(typeName, beans.getBeanClassLoader());
        Optional<Object> client =
                Optional.ofNullable(beans.getBeanProvider(type).getIfAvailable());
        // So that Baton is closed before the client that it runs on.
        client.ifPresent(found ->
                beans.registerDependentBean(beans.resolveNamedBean(type).getBeanName(), "baton"));
        return client;
    }
}
