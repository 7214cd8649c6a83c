package dev.baton.cdi.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.cases.Account;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import dev.baton.guard.LimitDeniedException;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The manual quotes this bean. */
@QuarkusTest
class ManualExamplesTest {
    record Payment(String account, int amount) {}

    record Receipt(String account, int balance) {}

    @ApplicationScoped
    static class Bank {
        @Inject
        DataSource database;

        @Locked(key = "account:{payment.account}")
        @Idempotent(key = "{requestId}")
        @Transactional
        public Receipt deposit(String requestId, Payment payment) {
            Account account = find(payment.account());
            account.add(payment.amount());
            return new Receipt(payment.account(), account.balance());
        }

        @RateLimited(limits = "${statements.limits:2 per hour}", key = "{user}")
        public Uni<String> statement(String user) {
            return Uni.createFrom().item("The statement of " + user);
        }

        private Account find(String name) {
            return new Account(database, '"' + name + '"');
        }
    }

    @Inject
    Bank bank;

    @Inject
    DataSource database;

    @Test
    void depositIsMadeOnce() {
        Account account = Account.open(database, "savings");
        bank.deposit("first", new Payment("savings", 5));

        assertThat(bank.deposit("first", new Payment("savings", 5))).isEqualTo(new Receipt("savings", 5));
        assertThat(account.balance()).isEqualTo(5);
    }

    @Test
    void statementsAreLimited() {
        Uni<String> statement = bank.statement("ann");
        statement.chain(() -> statement).await().indefinitely();

        assertThatThrownBy(statement.await()::indefinitely).isInstanceOf(LimitDeniedException.class);
    }
}
