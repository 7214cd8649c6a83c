package dev.baton.spring;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;

import dev.baton.Baton;
import dev.baton.cases.GuardCases;
import dev.baton.cases.Orders;
import dev.baton.guard.Plans;
import dev.baton.lock.Lease;
import dev.baton.tck.server.Deployment;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** The guards' cases, on Spring. */
class GuardCasesTest extends GuardCases<Mono<String>> {
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private static final ConfigurableApplicationContext CONTEXT = Contexts.application(
                    Beans.class, SpringOrders.class, Contexts.jacksonAutoConfiguration())
            .properties("baton.uri=" + REDIS.uri(), "baton.backend=jedis")
            .properties("orders.wait=0", "search.limits=2/h, 5 per day")
            .run();

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Beans {
        @Bean
        DataSource source() {
            return new TransactionAwareDataSourceProxy(
                    new DriverManagerDataSource("jdbc:h2:mem:cases;DB_CLOSE_DELAY=-1"));
        }

        @Bean
        PlatformTransactionManager manager(DataSource source) {
            return new DataSourceTransactionManager(source);
        }

        @Bean
        Plans<String> plans() {
            return PLANS;
        }
    }

    @AfterAll
    static void stop() {
        try (REDIS) {
            CONTEXT.close();
        }
    }

    @Override
    public Baton baton() {
        return CONTEXT.getBean(Baton.class);
    }

    @Override
    public Orders<Mono<String>> orders() {
        return CONTEXT.getBean(SpringOrders.class);
    }

    @Override
    public DataSource database() {
        return CONTEXT.getBean(DataSource.class);
    }

    @Override
    public Lease currentLease() {
        return CurrentLease.get();
    }

    @Override
    public Mono<String> reactive(Supplier<CompletableFuture<String>> work) {
        return Mono.fromFuture(work);
    }

    @Override
    public CompletableFuture<String> subscribe(Mono<String> work) {
        return work.toFuture();
    }

    @Override
    public void inProgrammaticTransaction(Runnable work) {
        new TransactionTemplate(CONTEXT.getBean(PlatformTransactionManager.class))
                .executeWithoutResult(status -> work.run());
    }

    @Override
    public void setRollbackOnly() {
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    }

    @Override
    public <T> T as(String user, Supplier<T> call) {
        return Users.as(user, call);
    }
}
