package dev.baton.spring;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseLostException;
import dev.baton.shedlock.BatonLockProvider;
import dev.baton.tck.server.Deployment;
import dev.baton.tck.server.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A JDBC transaction that ran under a lock commits only while the lease is held. */
class LostLeaseTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    @EnableAsync
    static class Database {
        @Bean
        DataSource source() {
            DataSource source = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
            new JdbcTemplate(source).execute("create table account as select 0 balance");
            return source;
        }

        @Bean
        PlatformTransactionManager manager(DataSource source) {
            return new DataSourceTransactionManager(source);
        }

        @Bean
        Calls calls() {
            return new Calls();
        }
    }

    static class Calls {
        @Transactional
        public void transactional(Runnable work) {
            work.run();
        }

        @Locked(key = "'account'", term = "${account.term:30s}")
        @Transactional
        public void both(Runnable work) {
            work.run();
        }

        @Locked(key = "'account'")
        @Idempotent(key = "'payment'")
        @Transactional
        public void once(Runnable work) {
            work.run();
        }

        @Async
        @Locked(key = "'account'")
        @Transactional
        public CompletableFuture<String> async(Runnable work) {
            work.run();
            return completedFuture("done");
        }
    }

    private record Application(ApplicationContext context) {
        Calls calls() {
            return context.getBean(Calls.class);
        }

        TransactionTemplate template() {
            return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        }

        JdbcTemplate sql() {
            return new JdbcTemplate(context.getBean(DataSource.class));
        }

        void add(int amount) {
            sql().update("update account set balance = balance + ?", amount);
        }

        int balance() {
            return sql().queryForObject("select balance from account", Integer.class);
        }

        boolean isLocked() {
            return !context.getBean(Baton.class)
                    .lock("account")
                    .inspect()
                    .holders()
                    .isEmpty();
        }

        void loseLease() {
            Outages.outlastLeases(context);
        }
    }

    /** The ways in which a transaction comes to be under a lock, beyond those of {@link GuardCasesTest}. */
    enum Nesting {
        ASYNC,
        CALL_LOCKED,
        LOCK_VIEW,
        SHEDLOCK;

        Runnable around(Application app, Runnable work) {
            Calls calls = app.calls();
            Baton baton = app.context.getBean(Baton.class);
            DistributedLock lock = baton.lock("account");
            return switch (this) {
                case ASYNC -> () -> calls.async(work).join();
                case CALL_LOCKED -> () -> lock.runOrSkip(Duration.ZERO, lease -> calls.transactional(work));
                // This is what the lock registry gives Spring Integration.
                case LOCK_VIEW ->
                    () -> {
                        Lock view = lock.asLock();
                        view.lock();
                        try {
                            calls.transactional(work);
                        } finally {
                            view.unlock();
                        }
                    };
                case SHEDLOCK ->
                    () -> new DefaultLockingTaskExecutor(new BatonLockProvider(baton))
                            .executeWithLock(
                                    (Runnable) () -> calls.transactional(work),
                                    new LockConfiguration(Instant.now(), "account", ofSeconds(30), Duration.ZERO));
            };
        }
    }

    private static void with(Consumer<Application> test) {
        Outages.ownServer().withUserConfiguration(Database.class).run(context -> test.accept(new Application(context)));
    }

    @ParameterizedTest
    @EnumSource
    void workIsRolledBackAndItsRetryIsCommitted(Nesting nesting) {
        with(app -> {
            assertThatThrownBy(nesting.around(app, () -> {
                        app.add(100);
                        app.loseLease();
                    })::run)
                    .hasStackTraceContaining(LeaseLostException.class.getName());
            nesting.around(app, () -> app.add(1)).run();
            assertThat(app.balance()).isEqualTo(1);
            assertThat(app.isLocked()).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"jedis", "lettuce", "redisson"})
    void holderThatWasCutOffDoesNotWriteOverTheNext(String driver) {
        Server server = REDIS.dataNodes().get(0);
        Contexts.BARE
                .withPropertyValues("baton.uri=" + REDIS.uri(), "baton.backend=" + driver, "account.term=1s")
                .withUserConfiguration(Database.class)
                .run(context -> {
                    Application app = new Application(context);
                    Runnable nextHolder = () -> app.calls().both(() -> app.add(7));
                    assertThatThrownBy(() -> app.calls().both(() -> {
                                Lease lease = CurrentLease.get();
                                int read = app.balance();
                                server.pause();
                                await().until(() -> !lease.isHeld());
                                server.resume();
                                CompletableFuture.runAsync(nextHolder).join();
                                app.sql().update("update account set balance = ?", read + 100);
                            }))
                            .isInstanceOf(LeaseLostException.class);
                    assertThat(app.balance()).isEqualTo(7);
                });
    }

    @Test
    void nextHolderWaitsForTheRollbackAfterAForcedRelease() {
        with(app -> {
            DistributedLock lock = app.context.getBean(Baton.class).lock("account");
            assertThatThrownBy(() -> app.calls().both(() -> {
                        app.add(100);
                        Lease lease = CurrentLease.get();
                        var unused = lock.async().forceRelease();
                        await().until(() -> !lease.isHeld());
                        assertThat(lock.tryAcquireWithin(ofMillis(300))).isEmpty();
                    }))
                    .isInstanceOf(LeaseLostException.class);
            assertThat(lock.tryAcquireWithin(ofSeconds(5))).isPresent();
            assertThat(app.balance()).isZero();
        });
    }

    @Test
    void lossWhileOtherCallbacksPrepareTheCommitRollsBack() {
        with(app -> {
            assertThatThrownBy(() -> app.calls().both(() -> {
                        app.add(100);
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void beforeCompletion() {
                                app.loseLease();
                            }
                        });
                    }))
                    .isInstanceOf(LeaseLostException.class);
            assertThat(app.balance()).isZero();
        });
    }

    @Test
    void workThatASavepointUndidIsNotRememberedAsDone() {
        with(app -> {
            TransactionTemplate nested = app.template();
            nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
            app.calls()
                    .transactional(() -> nested.executeWithoutResult(status -> {
                        app.calls().once(() -> app.add(100));
                        status.setRollbackOnly();
                    }));
            app.calls().once(() -> app.add(1));
            assertThat(app.balance()).isEqualTo(1);
        });
    }
}
