package dev.baton.tck.counter;

import static dev.baton.tck.counter.LedgerCopy.PAGE;
import static dev.baton.tck.counter.LedgerModel.FLOORS;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import dev.baton.tck.counter.LedgerModel.Held;
import dev.baton.tck.counter.LedgerModel.Moved;
import dev.baton.tck.counter.LedgerModel.Remembered;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** A ledger's calls, each with what the {@link LedgerModel} says of it, and the programs that are made of them. */
final class LedgerOperations {
    static final Operation<LedgerModel> BALANCES =
            read("balances()", ledger -> ledger.balances(FLOORS.keySet()), LedgerModel::balances);

    static final Operation<LedgerModel> ACCOUNTS = read("accounts()", LedgerCopy::list, LedgerModel::accounts);

    static final Operation<LedgerModel> HOLDS = read(
            "holds()",
            ledger -> ledger.holds(PAGE).items().stream().collect(toMap(Movement::id, LedgerOperations::remembered)),
            LedgerModel::openHolds);

    static final Operation<LedgerModel> REPLAY = read(
            "replay the journal",
            ledger -> ifJournalIsOn(() -> LedgerCopy.replay(ledger)),
            model -> Optional.of(model.accounts()).filter(any -> model.hasJournal()));

    static final Operation<LedgerModel> ENABLE_JOURNAL =
            of("enable the journal", ledger -> ledger.journal().enable(1000), model -> model.switchJournal(true));

    private static final Operation<LedgerModel> DISABLE_JOURNAL =
            of("disable the journal", ledger -> ledger.journal().disable(), model -> model.switchJournal(false));

    private static final Operation<LedgerModel> JOURNAL_STATUS =
            read("the journal's status", ledger -> ledger.journal().status().isPresent(), LedgerModel::hasJournal);

    /** No hold lapses during a program. */
    private static final Duration HOLD_TIME = Duration.ofDays(1);

    private static final String OUTSIDE = "";

    private LedgerOperations() {}

    /** Returns deposits, withdrawals and transfers. */
    static Arbitrary<Operation<LedgerModel>> simpleMovements() {
        return Combinators.combine(ids("t", 40), legs(amounts(), "a", "b", "credit"))
                .as(LedgerOperations::moveOneLeg);
    }

    /** Returns all operations. Holds have few ids, so that most captures find one. A few movements take those too. */
    static Arbitrary<Operation<LedgerModel>> all() {
        Arbitrary<String> accounts = Arbitraries.of(FLOORS.keySet());
        Arbitrary<String> holdIds = ids("h", 6);
        Arbitrary<String> moveIds = Arbitraries.frequencyOf(Tuple.of(9, ids("t", 20)), Tuple.of(1, holdIds));
        Arbitrary<Leg> legs = legs(amounts(), "a", "b", "credit", "spare");
        Arbitrary<List<Leg>> severalLegs =
                legs(smallAmounts(), "a", "b", "credit").list().ofMinSize(1).ofMaxSize(3);
        return Arbitraries.frequencyOf(
                Tuple.of(3, Combinators.combine(moveIds, legs).as(LedgerOperations::moveOneLeg)),
                Tuple.of(4, Combinators.combine(moveIds, severalLegs).as(LedgerOperations::move)),
                Tuple.of(
                        6,
                        Combinators.combine(
                                        holdIds, legs.filter(leg -> leg.payer().isPresent()))
                                .as(LedgerOperations::hold)),
                Tuple.of(2, holdIds.map(LedgerOperations::capture)),
                Tuple.of(2, Combinators.combine(holdIds, smallAmounts()).as(LedgerOperations::capture)),
                Tuple.of(2, holdIds.map(LedgerOperations::release)),
                Tuple.of(2, Arbitraries.oneOf(holdIds, moveIds).map(LedgerOperations::movement)),
                Tuple.of(1, accounts.map(LedgerOperations::open)),
                Tuple.of(1, accounts.map(LedgerOperations::close)),
                Tuple.of(1, accounts.map(LedgerOperations::account)),
                Tuple.of(1, accounts.map(LedgerOperations::statement)),
                Tuple.of(3, Arbitraries.of(List.of(ENABLE_JOURNAL, ENABLE_JOURNAL, DISABLE_JOURNAL, JOURNAL_STATUS))),
                Tuple.of(2, Arbitraries.of(List.of(BALANCES, ACCOUNTS, HOLDS, REPLAY))));
    }

    static Operation<LedgerModel> open(String account) {
        return of(
                "open " + account,
                ledger -> ledger.open(account, FLOORS.getOrDefault(account, 0L)),
                model -> model.open(account));
    }

    static Operation<LedgerModel> move(String id, List<Leg> legs) {
        return of(id + ": " + legs, ledger -> moved(ledger.move(id, legs)), model -> model.move(id, legs));
    }

    static Moved moved(MovementResult result) {
        return new Moved(result.outcome(), result.account(), result.leg().orElse(-1));
    }

    static Held held(HoldResult result) {
        return new Held(result.outcome(), result.state(), result.account());
    }

    private static Operation<LedgerModel> close(String account) {
        return of("close " + account, ledger -> ledger.close(account), model -> model.close(account));
    }

    private static Operation<LedgerModel> moveOneLeg(String id, Leg leg) {
        return of(id + ": " + leg, ledger -> send(ledger, id, leg), model -> {
            Effect<LedgerModel> effect = model.move(id, List.of(leg));
            return new Effect<>(effect.state(), ((Moved) effect.result()).outcome());
        });
    }

    private static Ledger.Outcome send(Ledger ledger, String id, Leg leg) {
        if (leg.payer().isEmpty()) {
            return ledger.deposit(id, leg.receiver().orElseThrow(), leg.amount());
        }
        String payer = leg.payer().get();
        return leg.receiver()
                .map(receiver -> ledger.transfer(id, payer, receiver, leg.amount()))
                .orElseGet(() -> ledger.withdraw(id, payer, leg.amount()));
    }

    private static Operation<LedgerModel> hold(String id, Leg leg) {
        String payer = leg.payer().orElseThrow();
        return of(
                "hold " + id + ": " + leg,
                ledger -> held(leg.receiver()
                        .map(receiver -> ledger.hold(id, payer, receiver, leg.amount(), HOLD_TIME))
                        .orElseGet(() -> ledger.hold(id, payer, leg.amount(), HOLD_TIME))),
                model -> model.hold(id, leg));
    }

    private static Operation<LedgerModel> capture(String id) {
        return of(
                "capture " + id,
                ledger -> held(ledger.capture(id)),
                model -> model.end(id, Movement.State.CAPTURED, all -> all));
    }

    private static Operation<LedgerModel> capture(String id, long amount) {
        return of(
                "capture " + amount + " of " + id,
                ledger -> held(ledger.capture(id, amount)),
                model -> model.end(id, Movement.State.CAPTURED, all -> amount));
    }

    private static Operation<LedgerModel> release(String id) {
        return of(
                "release " + id,
                ledger -> held(ledger.release(id)),
                model -> model.end(id, Movement.State.RELEASED, all -> 0L));
    }

    private static Operation<LedgerModel> movement(String id) {
        return read(
                "look up " + id,
                ledger -> ledger.movement(id).map(LedgerOperations::remembered),
                model -> Optional.ofNullable(model.movements().get(id)));
    }

    private static Operation<LedgerModel> account(String name) {
        return read(
                "account " + name,
                ledger -> ledger.account(name).map(LedgerCopy::figures),
                model -> Optional.ofNullable(model.accounts().get(name)));
    }

    private static Operation<LedgerModel> statement(String account) {
        Function<LedgerEntry, Long> change =
                entry -> entry.change(account).orElseThrow().balanceChange();
        return read(
                "add up the statement of " + account,
                ledger -> ifJournalIsOn(() -> ledger.journal().statement(account, PAGE).entries().stream()
                        .map(change)
                        .reduce(0L, Long::sum)),
                model -> Optional.of(model.balances().getOrDefault(account, 0L)).filter(any -> model.hasJournal()));
    }

    private static <T> Optional<T> ifJournalIsOn(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (IllegalStateException off) {
            return Optional.empty();
        }
    }

    private static Remembered remembered(Movement movement) {
        return new Remembered(movement.state(), movement.legs(), movement.captured());
    }

    private static Arbitrary<String> ids(String prefix, int count) {
        return Arbitraries.integers().between(1, count).map(number -> prefix + number);
    }

    private static Arbitrary<Long> smallAmounts() {
        return Arbitraries.of(1L, 2L, 4L);
    }

    private static Arbitrary<Long> amounts() {
        return Arbitraries.frequencyOf(
                Tuple.of(4, smallAmounts()), Tuple.of(1, CounterModel.edges().filter(amount -> amount > 0)));
    }

    private static Arbitrary<Leg> legs(Arbitrary<Long> amounts, String... accounts) {
        Arbitrary<String> sides = Arbitraries.of(Lists.asList(OUTSIDE, accounts));
        return Combinators.combine(sides, sides, amounts)
                .filter((payer, receiver, amount) -> !payer.equals(receiver))
                .as((payer, receiver, amount) -> {
                    if (payer.equals(OUTSIDE)) {
                        return Leg.deposit(receiver, amount);
                    }
                    return receiver.equals(OUTSIDE)
                            ? Leg.withdrawal(payer, amount)
                            : Leg.transfer(payer, receiver, amount);
                });
    }

    private static Operation<LedgerModel> read(
            String label, Function<Ledger, Object> call, Function<LedgerModel, Object> answer) {
        return of(label, call, model -> new Effect<>(model, answer.apply(model)));
    }

    private static Operation<LedgerModel> of(
            String label, Function<Ledger, Object> call, Function<LedgerModel, Effect<LedgerModel>> model) {
        return new Operation<>(label, (client, name) -> call.apply(client.ledger(name)), model);
    }
}
