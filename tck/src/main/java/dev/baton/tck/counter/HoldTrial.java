package dev.baton.tck.counter;

import static dev.baton.tck.counter.LedgerCopy.PAGE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Baton;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.tck.counter.LedgerModel.Figures;
import dev.baton.tck.history.History;
import dev.baton.tck.history.Trial;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A program that moves a fixed sum between accounts, with holds of which some lapse as it runs and some stay open. */
final class HoldTrial implements Trial<HoldTrial.Step> {
    private static final List<String> ACCOUNTS = List.of("a", "b", "c");
    private static final long FUNDS = 20;
    private static final Duration BRIEF = ofMillis(2);

    private final Stage stage;
    private final String name;
    private final History<Step> history;

    enum Action {
        BRIEF_HOLD,
        LONG_HOLD,
        CAPTURE,
        RELEASE,
        PASS_ON,
        READ_TOTAL
    }

    /** The receiver is the account after the payer. */
    record Step(Action action, int id, int payer, long amount) {}

    HoldTrial(Stage stage, String name, History<Step> history, Baton observer) {
        this.stage = stage;
        this.name = name;
        this.history = history;
        Ledger ledger = observer.ledger(name);
        ACCOUNTS.forEach(ledger::open);
        ledger.move(
                "funds",
                ACCOUNTS.stream().map(account -> Leg.deposit(account, FUNDS)).toList());
        ledger.journal().enable(1000);
        // Whatever the program does, one hold lapses and one stays open.
        ledger.hold("brief", "a", "b", 1, BRIEF);
        ledger.hold("long", "b", "c", 1, ofDays(1));
    }

    static Arbitrary<Step> steps() {
        return Combinators.combine(
                        Arbitraries.of(Action.class),
                        Arbitraries.integers().between(1, 8),
                        Arbitraries.integers().between(0, ACCOUNTS.size() - 1),
                        Arbitraries.longs().between(1, 8))
                .as(Step::new);
    }

    @Override
    public void perform(Baton client, int thread, Step step) {
        Ledger ledger = client.ledger(name);
        String id = "hold " + step.id;
        String payer = account(step.payer);
        String receiver = account(step.payer + 1);
        history.record(thread, step, () -> switch (step.action) {
            case BRIEF_HOLD -> ledger.hold(id, payer, receiver, step.amount, BRIEF);
            case LONG_HOLD -> ledger.hold(id, payer, receiver, step.amount, ofDays(1));
            case CAPTURE -> ledger.capture(id, step.amount);
            case RELEASE -> ledger.release(id);
            case PASS_ON ->
                ledger.move(
                        "move " + step.id,
                        List.of(
                                Leg.transfer(payer, receiver, step.amount),
                                Leg.transfer(receiver, account(step.payer + 2), 2 * step.amount)));
            case READ_TOTAL -> requireConserved(ledger);
        });
    }

    @Override
    public void check(Baton observer) {
        stage.pass(BRIEF.multipliedBy(2));
        Ledger ledger = observer.ledger(name);
        Map<String, Figures> replayed = LedgerCopy.replay(ledger);
        Map<String, Figures> accounts = requireConserved(ledger);
        assertThat(replayed).as("what the journal adds up to").isEqualTo(accounts);
        List<Movement> holds = ledger.holds(PAGE).items();
        accounts.forEach((account, figures) -> assertThat(holds.stream()
                        .map(hold -> hold.legs().get(0))
                        .filter(leg -> leg.payer().orElseThrow().equals(account))
                        .mapToLong(Leg::amount)
                        .sum())
                .as("the sum of the open holds of %s", account)
                .isEqualTo(figures.held()));
    }

    private static Map<String, Figures> requireConserved(Ledger ledger) {
        Map<String, Figures> accounts = LedgerCopy.list(ledger);
        assertThat(accounts.values().stream().mapToLong(Figures::balance).sum())
                .as("the total of %s", accounts)
                .isEqualTo(FUNDS * ACCOUNTS.size());
        assertThat(accounts.values()).allMatch(figures -> figures.held() <= figures.balance());
        return accounts;
    }

    private static String account(int index) {
        return ACCOUNTS.get(index % ACCOUNTS.size());
    }
}
