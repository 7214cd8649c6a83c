package dev.baton.spring;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.lock.LeaseLostException;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** An R2DBC transaction that ran under a lock commits only while the lease is held. */
class LostLeaseReactiveTest {
    private static final Duration PATIENCE = ofSeconds(30);

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Database {
        @Bean
        ConnectionFactory connections() {
            ConnectionFactory connections =
                    ConnectionFactories.get("r2dbc:h2:mem:///" + UUID.randomUUID() + "?options=DB_CLOSE_DELAY=-1");
            DatabaseClient.create(connections)
                    .sql("create table account as select 0 balance")
                    .then()
                    .block();
            return connections;
        }

        @Bean
        ReactiveTransactionManager manager(ConnectionFactory connections) {
            return new R2dbcTransactionManager(connections);
        }

        @Bean
        Calls calls() {
            return new Calls();
        }
    }

    static class Calls {
        @Locked(key = "'account'")
        public Mono<Void> locked(Mono<Void> work) {
            return work;
        }

        @Locked(key = "'account'")
        public void blocking(Mono<Void> work, Calls proxy) {
            proxy.transactional(work).block();
        }

        @Transactional
        public Mono<Void> transactional(Mono<Void> work) {
            return work;
        }

        @Locked(key = "'account'")
        @Transactional
        public Mono<Void> both(Mono<Void> work) {
            return work;
        }

        @Idempotent(key = "'refund'", ignoring = "work")
        @Transactional
        public Mono<Void> onceInItsOwnTransaction(Mono<Void> work) {
            return work;
        }

        @Idempotent(key = "'payment'", ignoring = "work")
        public Mono<Void> once(Mono<Void> work) {
            return work;
        }
    }

    private record Application(ApplicationContext context) {
        Calls calls() {
            return context.getBean(Calls.class);
        }

        TransactionalOperator operator() {
            return TransactionalOperator.create(context.getBean(ReactiveTransactionManager.class));
        }

        DatabaseClient sql() {
            return DatabaseClient.create(context.getBean(ConnectionFactory.class));
        }

        Mono<Void> add(int amount) {
            return sql().sql("update account set balance = balance + " + amount).then();
        }

        Integer balance() {
            return sql().sql("select balance from account")
                    .mapValue(Integer.class)
                    .one()
                    .block();
        }

        boolean isLocked() {
            return !context.getBean(Baton.class)
                    .lock("account")
                    .inspect()
                    .holders()
                    .isEmpty();
        }

        Mono<Void> loseLease() {
            return Mono.fromRunnable(() -> Outages.outlastLeases(context));
        }
    }

    /** The ways in which a transaction comes to be under a lock. */
    enum Nesting {
        ON_ONE_METHOD,
        TRANSACTIONAL_METHOD_INSIDE,
        CALLERS_TRANSACTION,
        INSIDE_A_BLOCKING_METHOD;

        Mono<Void> around(Calls calls, Mono<Void> work) {
            return switch (this) {
                case ON_ONE_METHOD -> calls.both(work);
                case TRANSACTIONAL_METHOD_INSIDE -> calls.locked(calls.transactional(work));
                case CALLERS_TRANSACTION -> calls.transactional(calls.locked(work));
                case INSIDE_A_BLOCKING_METHOD -> Mono.fromRunnable(() -> calls.blocking(work, calls));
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
            Mono<Void> cutOff = nesting.around(app.calls(), app.add(100).then(app.loseLease()));
            assertThatThrownBy(() -> cutOff.block(PATIENCE))
                    .hasStackTraceContaining(LeaseLostException.class.getName());
            // The Mono fails as soon as its lease is lost, which may be before the outage is over.
            await().ignoreException(UnavailableException.class).until(() -> !app.isLocked());
            nesting.around(app.calls(), app.add(1)).block(PATIENCE);
            assertThat(app.balance()).isEqualTo(1);
            assertThat(app.isLocked()).isFalse();
        });
    }

    @Test
    void lossCancelsTheWorkAndSoRollsBackAnOperatorsTransaction() {
        with(app -> {
            Mono<Void> endless = app.add(100).then(app.loseLease()).then(Mono.never());
            Mono<Void> cutOff = app.calls().locked(app.operator().transactional(endless));
            assertThatThrownBy(() -> cutOff.block(PATIENCE)).isInstanceOf(LeaseLostException.class);
            app.add(1).block(PATIENCE);
            assertThat(app.balance()).isEqualTo(1);
        });
    }

    @Test
    void lockLastsUntilTheCallersTransactionEnds() {
        with(app -> {
            Mono<Void> deposit = app.calls().locked(app.add(1));
            Mono<Void> check =
                    Mono.fromRunnable(() -> assertThat(app.isLocked()).isTrue());
            app.operator().transactional(deposit.then(check).then(deposit)).block(PATIENCE);
            assertThat(app.balance()).isEqualTo(2);
            assertThat(app.isLocked()).isFalse();
        });
    }

    @Test
    void workIsRememberedAsDoneOnlyIfTheCallersTransactionCommits() {
        with(app -> {
            Mono<Void> failing = app.calls().once(app.add(100)).then(Mono.error(new IllegalStateException("later")));
            assertThatThrownBy(app.calls().transactional(failing)::block).hasMessage("later");
            Mono<Void> payment = app.calls().transactional(app.calls().once(app.add(1)));
            payment.then(payment).block(PATIENCE);
            assertThat(app.balance()).isEqualTo(1);
        });
    }

    @Test
    void workWhoseOwnTransactionRollsBackWithoutAnExceptionRunsAgain() {
        with(app -> {
            AtomicReference<TransactionExecution> begun = new AtomicReference<>();
            app.context().getBean(R2dbcTransactionManager.class).addListener(new TransactionExecutionListener() {
                @Override
                public void beforeBegin(TransactionExecution transaction) {
                    begun.set(transaction);
                }
            });
            Mono<Void> undone =
                    app.add(100).then(Mono.fromRunnable(() -> begun.get().setRollbackOnly()));
            app.calls().onceInItsOwnTransaction(undone).block(PATIENCE);

            Mono<Void> refund = app.calls().onceInItsOwnTransaction(app.add(1));
            refund.then(refund).block(PATIENCE);

            assertThat(app.balance()).isEqualTo(1);
        });
    }
}
