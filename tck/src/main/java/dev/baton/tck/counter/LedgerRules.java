package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.counter.LedgerOperations.ACCOUNTS;
import static dev.baton.tck.counter.LedgerOperations.BALANCES;
import static dev.baton.tck.counter.LedgerOperations.HOLDS;
import static dev.baton.tck.counter.LedgerOperations.REPLAY;
import static dev.baton.tck.counter.LedgerOperations.moved;
import static dev.baton.tck.counter.LedgerOperations.open;
import static java.time.Duration.ofDays;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Page;
import dev.baton.counter.Account;
import dev.baton.counter.Ledger;
import dev.baton.counter.Ledger.CloseOutcome;
import dev.baton.counter.Ledger.Outcome;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.tck.counter.LedgerModel.Moved;
import dev.baton.tck.history.Operation;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Tuple;

/** The rules for a ledger's accounts and movements. */
public final class LedgerRules {
    @Rule(
            id = "LEDGER-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Movements and reads of several balances are linearizable and exact, with or without faults, so the total is conserved.")
    public void linearizable(Stage stage) {
        Operation.requireLinearizable(
                stage,
                LedgerModel.EMPTY,
                List.of(open("a"), open("b"), open("credit"), BALANCES),
                Arbitraries.frequencyOf(
                        Tuple.of(4, LedgerOperations.simpleMovements()), Tuple.of(1, Arbitraries.just(BALANCES))));
    }

    @Rule(
            id = "LEDGER-2",
            scenario = "C5",
            text =
                    "A transfer that would overflow, overdraw or reach a missing account is refused with that reason, changes nothing, and leaves its id free.")
    public void refusals(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        assertThat(List.of(ledger.open("rich"), ledger.open("credit", -5), ledger.open("credit", -99)))
                .containsExactly(true, true, false);
        ledger.deposit("fortune", "rich", Long.MAX_VALUE);
        assertThat(List.of(
                        ledger.transfer("t", "credit", "rich", 1),
                        ledger.transfer("t", "rich", "nobody", 1),
                        ledger.transfer("t", "nobody", "credit", 1),
                        ledger.withdraw("t", "credit", 6)))
                .containsExactly(
                        Outcome.OVERFLOW, Outcome.UNKNOWN_RECEIVER, Outcome.UNKNOWN_PAYER, Outcome.INSUFFICIENT_FUNDS);
        assertThatIllegalArgumentException().isThrownBy(() -> ledger.transfer("t", "credit", "rich", -1));
        assertThatIllegalArgumentException().isThrownBy(() -> ledger.transfer("t", "rich", "rich", 1));
        assertThat(ledger.balances(List.of("rich", "credit", "nobody")))
                .isEqualTo(Map.of("rich", Long.MAX_VALUE, "credit", 0L));
        assertThat(ledger.withdraw("t", "credit", 5)).isEqualTo(Outcome.APPLIED);
        assertThat(stage.keys().values())
                .as("the keys that never expire: the accounts and their version")
                .filteredOn(left -> left == -1)
                .hasSize(2);
    }

    @Rule(
            id = "LEDGER-3",
            text = "Holds, captures, releases, movements with several legs, closing, look-ups, listings and the journal"
                    + " are linearizable with all other calls, with or without faults.")
    public void everyCallIsLinearizable(Stage stage) {
        Operation<LedgerModel> funding =
                LedgerOperations.move("funds", List.of(Leg.deposit("a", 9), Leg.deposit("b", 5)));
        Operation.requireLinearizable(
                stage,
                LedgerModel.EMPTY,
                List.of(open("a"), open("b"), open("credit"), open("spare"), funding, ACCOUNTS, HOLDS, REPLAY),
                LedgerOperations.all());
    }

    @Rule(
            id = "LEDGER-4",
            text =
                    "The legs of a movement are checked in order and apply whole. A refusal names the account and the leg,"
                            + " and leaves the id free. A movement can be looked up by its id.")
    public void severalLegs(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        String shop = "2 é:{shop} 0:";
        List.of("ann", shop, "fees").forEach(ledger::open);
        ledger.deposit("wage", "ann", 100);
        Leg price = Leg.transfer("ann", shop, 100);
        Leg fee = Leg.transfer(shop, "fees", 3);

        assertThat(moved(ledger.move("sale", List.of(fee, price))))
                .isEqualTo(new Moved(Outcome.INSUFFICIENT_FUNDS, Optional.of(shop), 0));
        assertThat(moved(ledger.move("sale", List.of(price, fee, Leg.transfer(shop, "tax", 1)))))
                .isEqualTo(new Moved(Outcome.UNKNOWN_RECEIVER, Optional.of("tax"), 2));
        assertThat(ledger.balances(List.of("ann", shop, "fees"))).isEqualTo(Map.of("ann", 100L, shop, 0L, "fees", 0L));
        assertThat(ledger.movement("sale")).isEmpty();

        assertThat(List.of(
                        ledger.move("sale", List.of(price, fee)).outcome(),
                        ledger.move("sale", List.of(price, fee)).outcome(),
                        ledger.move("sale", List.of(price)).outcome(),
                        ledger.move("wage", List.of(Leg.deposit("ann", 100))).outcome()))
                .containsExactly(Outcome.APPLIED, Outcome.DUPLICATE, Outcome.CONFLICT, Outcome.DUPLICATE);
        assertThat(ledger.balances(List.of("ann", shop, "fees"))).isEqualTo(Map.of("ann", 0L, shop, 97L, "fees", 3L));
        assertThat(ledger.movement("sale").orElseThrow())
                .returns(Movement.State.APPLIED, Movement::state)
                .returns(List.of(price, fee), Movement::legs);
        assertThat(ledger.movement("wage").map(Movement::legs)).hasValue(List.of(Leg.deposit("ann", 100)));

        Leg cent = Leg.deposit("ann", 1);
        assertThat(ledger.move("most", nCopies(100, cent)).outcome()).isEqualTo(Outcome.APPLIED);
        for (List<Leg> legs :
                List.of(List.<Leg>of(), nCopies(101, cent), List.of(cent, Leg.deposit(shop, Long.MAX_VALUE)))) {
            assertThatIllegalArgumentException().isThrownBy(() -> ledger.move("bad", legs));
        }
    }

    @Rule(
            id = "LEDGER-5",
            text = "Pages list every account, also if the ledger gets its first hold between two of them. Only an empty"
                    + " account that no hold names can be closed, and it is unknown from then on.")
    public void listingAndClosing(Stage stage) {
        Ledger ledger = stage.client().ledger("bank");
        assertThat(ledger.accounts(1).items()).isEmpty();
        List<String> names =
                IntStream.range(0, 600).mapToObj(i -> "account " + i).toList();
        many(names.size(), i -> ledger.async().open(names.get(i), -1));

        Page<Account> page = ledger.accounts(100);
        List<Account> listed = new ArrayList<>(page.items());
        ledger.hold("loan", names.get(0), names.get(1), 1, ofDays(1));
        while (page.next().isPresent()) {
            page = ledger.accounts(page.next().get(), 100);
            assertThat(page.items()).hasSizeLessThanOrEqualTo(100);
            listed.addAll(page.items());
        }
        assertThat(listed).extracting(Account::name).hasSameElementsAs(names);
        assertThat(listed).extracting(Account::floor).containsOnly(-1L);
        assertThatIllegalArgumentException().isThrownBy(() -> ledger.accounts("no cursor", 1));

        ledger.transfer("gift", names.get(2), names.get(3), 1);
        assertThat(IntStream.of(0, 1, 2, 3, 4, 4).mapToObj(i -> ledger.close(names.get(i))))
                .containsExactly(
                        CloseOutcome.HAS_HOLDS,
                        CloseOutcome.HAS_HOLDS,
                        CloseOutcome.NOT_EMPTY,
                        CloseOutcome.NOT_EMPTY,
                        CloseOutcome.CLOSED,
                        CloseOutcome.UNKNOWN_ACCOUNT);
        assertThat(ledger.deposit("late", names.get(4), 1)).isEqualTo(Outcome.UNKNOWN_RECEIVER);
        assertThat(LedgerCopy.list(ledger)).hasSize(names.size() - 1).doesNotContainKey(names.get(4));
    }
}
