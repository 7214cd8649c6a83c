package dev.baton.tck.counter;

import static dev.baton.counter.HoldResult.Outcome.APPLIED;
import static dev.baton.counter.HoldResult.Outcome.CONFLICT;
import static dev.baton.counter.HoldResult.Outcome.DUPLICATE;
import static dev.baton.counter.HoldResult.Outcome.EXCEEDS_HOLD;
import static dev.baton.counter.HoldResult.Outcome.INSUFFICIENT_FUNDS;
import static dev.baton.counter.HoldResult.Outcome.LAPSED;
import static dev.baton.counter.HoldResult.Outcome.OVERFLOW;
import static dev.baton.counter.HoldResult.Outcome.UNKNOWN_HOLD;
import static dev.baton.counter.HoldResult.Outcome.UNKNOWN_RECEIVER;
import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.counter.LedgerOperations.held;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.tck.counter.LedgerModel.Figures;
import dev.baton.tck.counter.LedgerModel.Held;
import dev.baton.tck.history.Property;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for a ledger's holds. */
public final class HoldRules {
    private static final Duration DAY = ofDays(1);

    @Rule(
            id = "HOLD-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "What is held stays in the balance and cannot be spent. A hold ends once: a capture moves all or a part"
                            + " and frees the rest, and a release moves nothing. A repeat of either is a duplicate.")
    public void captureAndRelease(Stage stage) {
        Ledger ledger = funded(stage, 100);
        assertThat(ledger.hold("room", "ann", "hotel", 60, DAY).outcome()).isEqualTo(APPLIED);
        assertThat(ledger.hold("cash", "ann", 30, DAY).outcome()).isEqualTo(APPLIED);
        assertThat(LedgerCopy.list(ledger))
                .isEqualTo(Map.of("ann", new Figures(100, 90, 0), "hotel", new Figures(0, 0, 60)));
        assertThat(stage.client().ledger("bank").balance("ann")).hasValue(100);
        assertThat(ledger.withdraw("more", "ann", 11)).isEqualTo(Ledger.Outcome.INSUFFICIENT_FUNDS);
        assertThat(held(ledger.hold("more", "ann", 11, DAY))).isEqualTo(refusal(INSUFFICIENT_FUNDS, "ann"));
        assertThat(held(ledger.hold("more", "ann", "nobody", 1, DAY))).isEqualTo(refusal(UNKNOWN_RECEIVER, "nobody"));
        assertThat(ledger.transfer("room", "ann", "hotel", 60)).isEqualTo(Ledger.Outcome.CONFLICT);

        assertThat(outcomes(
                        ledger.capture("room", 61),
                        ledger.capture("room", 45),
                        ledger.capture("room", 45),
                        ledger.capture("room"),
                        ledger.release("room"),
                        ledger.hold("room", "ann", "hotel", 60, DAY)))
                .containsExactly(EXCEEDS_HOLD, APPLIED, DUPLICATE, CONFLICT, CONFLICT, DUPLICATE);
        assertThat(outcomes(ledger.release("cash"), ledger.release("cash"), ledger.capture("cash")))
                .containsExactly(APPLIED, DUPLICATE, CONFLICT);
        assertThat(outcomes(ledger.capture("none"), ledger.release("wage"), ledger.hold("wage", "ann", 1, DAY)))
                .containsExactly(UNKNOWN_HOLD, UNKNOWN_HOLD, CONFLICT);
        assertThat(LedgerCopy.list(ledger))
                .isEqualTo(Map.of("ann", new Figures(55, 0, 0), "hotel", new Figures(45, 0, 0)));
        assertThat(ledger.movement("room").orElseThrow())
                .returns(Movement.State.CAPTURED, Movement::state)
                .returns(List.of(Leg.transfer("ann", "hotel", 60)), Movement::legs)
                .returns(45L, Movement::captured);
        assertThatIllegalArgumentException().isThrownBy(() -> ledger.capture("room", 0));
        assertThatIllegalArgumentException().isThrownBy(() -> ledger.hold("now", "ann", 1, Duration.ZERO));
        assertThat(permanentKeys(stage))
                .as("the fence, the accounts and their version")
                .hasSize(3);
    }

    @Rule(id = "HOLD-2", text = "A hold keeps room in the receiver's account, so its capture cannot overflow.")
    public void captureCannotOverflow(Stage stage) {
        Ledger ledger = funded(stage, 100);
        ledger.deposit("fortune", "hotel", Long.MAX_VALUE - 60);
        ledger.hold("room", "ann", "hotel", 60, DAY);
        assertThat(ledger.deposit("tip", "hotel", 1)).isEqualTo(Ledger.Outcome.OVERFLOW);
        assertThat(held(ledger.hold("tip", "ann", "hotel", 1, DAY))).isEqualTo(refusal(OVERFLOW, "hotel"));
        assertThat(ledger.capture("room").outcome()).isEqualTo(APPLIED);
        assertThat(ledger.balance("hotel")).hasValue(Long.MAX_VALUE);

        ledger.open("bank", Long.MIN_VALUE);
        assertThat(ledger.hold("all", "bank", Long.MAX_VALUE, DAY).outcome()).isEqualTo(APPLIED);
        assertThat(held(ledger.hold("more", "bank", 1, DAY))).isEqualTo(refusal(OVERFLOW, "bank"));
        assertThat(ledger.account("bank").map(Account::available)).hasValue(-Long.MAX_VALUE);
    }

    @Rule(
            id = "HOLD-3",
            text = "A hold lapses when its time is up, and cannot be captured then. Its id is remembered for the"
                    + " retention, and then nothing is left of it.")
    public void lapse(Stage stage) {
        Ledger ledger = funded(stage, 100);
        ledger.hold("room", "ann", "hotel", 60, ofMillis(1));
        stage.pass(ofMillis(5));
        assertThat(ledger.account("ann").map(Account::available)).hasValue(100L);
        assertThat(outcomes(ledger.capture("room"), ledger.release("room"))).containsOnly(LAPSED);
        assertThat(held(ledger.hold("room", "ann", "hotel", 60, DAY)))
                .isEqualTo(new Held(DUPLICATE, Optional.of(Movement.State.LAPSED), Optional.empty()));
        assertThat(ledger.movement("room").map(Movement::state)).hasValue(Movement.State.LAPSED);
        assertThat(ledger.holds(1).items()).isEmpty();

        Ledger forgetful = stage.client().ledger("other").withRetention(ofMillis(1));
        forgetful.open("bo", -1);
        forgetful.hold("brief", "bo", 1, ofMillis(1));
        stage.pass(ofMillis(5));
        assertThat(forgetful.close("bo")).isEqualTo(Ledger.CloseOutcome.CLOSED);
        assertThat(forgetful.movement("brief")).isEmpty();
        assertThat(permanentKeys(stage))
                .filteredOn(key -> key.contains("{other}"))
                .as("the fence and the version")
                .hasSize(2);
    }

    @Rule(
            id = "HOLD-4",
            needs = MOVABLE_CLOCK,
            text = "However many holds lapse at once, no call is refused for an amount that they no longer hold, and no"
                    + " read counts it. Until then they hold it.")
    public void backlog(Stage stage) {
        int count = 450;
        Ledger ledger = funded(stage, count);
        many(count, i -> ledger.async().hold("first " + i, "ann", 1, ofHours(2)));
        stage.shiftServerClock(ofHours(1));
        assertThat(ledger.withdraw("early", "ann", 1)).isEqualTo(Ledger.Outcome.INSUFFICIENT_FUNDS);
        stage.shiftServerClock(ofHours(2));
        assertThat(ledger.transfer("all", "ann", "hotel", count)).isEqualTo(Ledger.Outcome.APPLIED);

        many(count, i -> ledger.async().hold("second " + i, "hotel", 1, ofHours(1)));
        stage.shiftServerClock(ofHours(2));
        assertThat(ledger.account("hotel").map(Account::held)).hasValue(0L);
    }

    @Rule(
            id = "HOLD-5",
            text =
                    "Pages list each open hold once, the next to lapse first, while those that were listed are released.")
    public void listing(Stage stage) {
        List<String> ids = IntStream.range(0, 90).mapToObj(i -> "Hé " + i).toList();
        Ledger ledger = funded(stage, ids.size() + 1);
        ledger.hold("last", "ann", 1, DAY.multipliedBy(2));
        // Those that share a batch lapse at the same time.
        many(ids.size(), i -> ledger.async().hold(ids.get(i), "ann", 1, DAY));

        List<Movement> listed = new ArrayList<>();
        for (Page<Movement> page = ledger.holds(7);
                ;
                page = ledger.holds(page.next().get(), 7)) {
            assertThat(listed).as("the holds that were listed").hasSizeLessThanOrEqualTo(ids.size());
            listed.addAll(page.items());
            if (page.next().isEmpty()) {
                break;
            } else if (listed.size() % 2 == 0) {
                ledger.release(listed.get(listed.size() - 1).id());
            }
        }
        assertThat(listed.stream().map(Movement::id))
                .containsAll(ids)
                .hasSize(ids.size() + 1)
                .endsWith("last");
        assertThat(listed.stream().map(hold -> hold.time().orElseThrow())).isSorted();
    }

    @Rule(
            id = "HOLD-6",
            text =
                    "Under faults, while holds are placed, end and lapse, money is conserved, what is held is the sum of the"
                            + " open holds, and replaying the journal gives the accounts.")
    public void conservation(Stage stage) {
        Baton observer = stage.client();
        Property.underFaults(stage)
                .<HoldTrial.Step, HoldTrial.Step>check(
                        HoldTrial.steps(), (name, history) -> new HoldTrial(stage, name, history, observer));
    }

    private static Ledger funded(Stage stage, long amount) {
        Ledger ledger = stage.client().ledger("bank");
        ledger.open("ann");
        ledger.open("hotel");
        ledger.deposit("wage", "ann", amount);
        return ledger;
    }

    private static Held refusal(HoldResult.Outcome outcome, String account) {
        return new Held(outcome, Optional.empty(), Optional.of(account));
    }

    private static List<HoldResult.Outcome> outcomes(HoldResult... results) {
        return Stream.of(results).map(HoldResult::outcome).toList();
    }

    private static List<String> permanentKeys(Stage stage) {
        return stage.keys().entrySet().stream()
                .filter(key -> key.getValue() == -1)
                .map(Map.Entry::getKey)
                .toList();
    }
}
