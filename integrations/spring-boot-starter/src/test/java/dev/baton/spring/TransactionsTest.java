package dev.baton.spring;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.transaction.Transactional.TxType;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** A stored result follows the transaction that the work is in, wherever Spring reads its settings from. */
class TransactionsTest {
    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement
    static class Database {
        @Bean
        DataSource source() {
            return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        }

        @Bean
        PlatformTransactionManager manager(DataSource source) {
            return new DataSourceTransactionManager(source);
        }

        @Bean
        Account account(DataSource source) {
            JdbcTemplate sql = new JdbcTemplate(source);
            sql.execute("create table account as select 0 balance");
            return new Account(sql);
        }
    }

    /** Spring reads the settings of the class that declares a method, and so must Baton. */
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    static class Payer {
        @Idempotent(key = "#id")
        public void payByInheritance(String id, Runnable work) {
            work.run();
        }
    }

    @Transactional
    static class Account extends Payer {
        private final JdbcTemplate sql;

        Account(JdbcTemplate sql) {
            this.sql = sql;
        }

        public void add(int amount) {
            sql.update("update account set balance = balance + ?", amount);
        }

        public int balance() {
            return sql.queryForObject("select balance from account", Integer.class);
        }

        @jakarta.transaction.Transactional(TxType.REQUIRES_NEW)
        @Idempotent(key = "#id")
        public void payApartInJakarta(String id) {
            sql.update("update account set balance = balance + 100");
        }

        @Idempotent(key = "#id")
        public void pay(String id) {
            sql.update("update account set balance = balance + 1");
        }
    }

    @Test
    void workIsRememberedAsDoneOnlyIfItWasCommitted() {
        Contexts.EMBEDDED.withUserConfiguration(Database.class).run(context -> {
            Account account = context.getBean(Account.class);
            new TransactionTemplate(context.getBean(PlatformTransactionManager.class)).executeWithoutResult(status -> {
                account.payApartInJakarta("p");
                account.payByInheritance("p", () -> account.add(1000));
                account.pay("p");
                status.setRollbackOnly();
            });
            account.pay("p");
            account.pay("p");
            account.payApartInJakarta("p");
            account.payByInheritance("p", () -> account.add(1000));
            assertThat(account.balance()).isEqualTo(1101);
        });
    }
}
