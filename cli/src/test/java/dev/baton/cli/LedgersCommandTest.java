package dev.baton.cli;

import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.baton.Baton;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.tck.server.Deployment;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LedgersCommandTest {
    @AutoClose
    private static final Deployment REDIS = Deployment.start(STANDALONE);

    private final String prefix = "p" + UUID.randomUUID();

    @AutoClose
    private final Baton baton =
            Baton.builder().uri(REDIS.uri()).backend("jedis").keyPrefix(prefix).connect();

    private final Ledger bank = baton.ledger("bank");

    private Run ledgers(String... args) {
        String[] command = ObjectArrays.concat("ledgers", args);
        return Run.on(
                REDIS.uri(), ObjectArrays.concat(command, new String[] {"--prefix", prefix, "--json"}, String.class));
    }

    @Test
    void showsAccountsHoldsAndMovements() {
        baton.ledger("plain").open("cy", -5);
        List.of("bo", "ann").forEach(bank::open);
        bank.move("wages", List.of(Leg.deposit("ann", 100), Leg.transfer("ann", "bo", 10)));
        bank.hold("room", "ann", "bo", 60, ofDays(2));
        bank.hold("cash", "bo", 1, ofDays(1));

        assertThat(ledgers("list").columns("name", "account", "balance", "held", "floor"))
                .containsExactly("bank ann 90 60 0", "bank bo 10 1 0", "plain cy 0 0 -5");
        assertThat(ledgers("show", "bank", "ann").columns("available")).containsExactly("30");
        assertThat(ledgers("holds", "bank").columns("id", "state", "payer", "receiver", "amount"))
                .containsExactly("cash HELD bo  1", "room HELD ann bo 60");
        assertThat(ledgers("movement", "bank", "wages").columns("state", "receiver", "amount"))
                .containsExactly("APPLIED ann 100", "APPLIED bo 10");
        assertThat(ledgers("movement", "bank", "none"))
                .returns(BatonCommand.FAILED, Run::code)
                .satisfies(run -> assertThat(run.err()).contains("remembers no movement"));
    }

    @Test
    void showsAndReleasesOneAccountsHolds() {
        List.of("ann", "bo").forEach(account -> bank.open(account, -100));
        bank.hold("room", "ann", 60, ofDays(2));
        bank.hold("cash", "bo", 1, ofDays(1));

        assertThat(ledgers("holds", "bank", "--account", "ann").columns("id")).containsExactly("room");
        assertThat(ledgers("release", "bank", "room", "-y").columns("outcome")).containsExactly("applied");
        assertThat(ledgers("release", "bank", "room", "-y").columns("outcome")).containsExactly("duplicate");
        assertThat(ledgers("list", "bank", "--search", "an").columns("account", "held"))
                .containsExactly("ann 0");
    }

    @Test
    void showsAStatementByTime() {
        List.of("ann", "bo").forEach(bank::open);
        assertThat(ledgers("statement", "bank", "ann").err()).contains("is off", "baton ledgers enable-journal");
        bank.journal().enable(100);
        List.of("a", "b", "c", "d").forEach(id -> bank.deposit(id, "ann", 1));
        bank.deposit("e", "bo", 1);
        List<String> times = ledgers("statement", "bank", "ann").columns("time");

        assertThat(ledgers("statement", "bank", "ann", "--since", times.get(2), "--until", times.get(0))
                        .columns("id"))
                .containsExactly("c", "b");
        assertThat(ledgers("statement", "bank", "--max", "2").columns("id")).containsExactly("e", "d");
        assertThat(ledgers("statement", "bank", "--since", "the other day").code())
                .isEqualTo(BatonCommand.MISTAKE);
        assertThat(ledgers("status").columns("name", "rolled_back", "journal_entries"))
                .containsExactly("bank false 7");
    }

    @Test
    void turnsTheJournalOnAndOff() {
        bank.open("ann");
        assertThat(ledgers("enable-journal", "bank", "9", "-y").columns("was_off"))
                .containsExactly("true");
        assertThat(bank.journal().status().orElseThrow().capacity()).isEqualTo(9);

        assertThat(ledgers("disable-journal", "bank", "-y").code()).isZero();
        assertThat(bank.journal().status()).isEmpty();
        assertThat(ledgers("disable-journal", "bank", "-y"))
                .returns(BatonCommand.FAILED, Run::code)
                .satisfies(run -> assertThat(run.err()).contains("has no journal"));
    }

    @Test
    void showsTheJournalAcrossPages() {
        bank.open("ann");
        assertThat(ledgers("journal", "bank"))
                .returns(BatonCommand.FAILED, Run::code)
                .satisfies(run -> assertThat(run.err()).contains("is off"));
        bank.journal().enable(302);
        many(300, i -> bank.async().open("account " + i));
        bank.deposit("wage", "ann", 7);

        List<String> cursors = ledgers("journal", "bank", "--after", "start").columns("cursor");
        assertThat(cursors).hasSize(302);
        assertThat(ledgers("list").columns("account")).hasSize(301).isSorted();
        assertThat(ledgers("journal", "bank", "--after", cursors.get(300)).columns("kind", "id", "account", "change"))
                .containsExactly("MOVED wage ann 7");
        assertThat(ledgers("statement", "bank", "ann").columns("kind", "balance"))
                .containsExactly("MOVED 7", "OPENING_BALANCE 0");

        bank.withdraw("cash", "ann", 1);
        assertThat(ledgers("journal", "bank", "--max", "1").columns("cursor")).containsExactly(cursors.get(1));
        assertThat(ledgers("journal", "bank", "--after", "start").err()).contains("has dropped entries");
        assertThat(ledgers("journal", "bank", "--after", "soon").code()).isEqualTo(BatonCommand.MISTAKE);
        assertThat(ledgers("statement", "bank", "ann", "--max", "0").code()).isEqualTo(BatonCommand.MISTAKE);
    }
}
