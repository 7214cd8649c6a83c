package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.baton.Baton;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import dev.baton.simulation.LedgerState.Figures;
import dev.baton.simulation.LedgerState.Remembered;
import dev.baton.simulation.Operation.Effect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Programs that open accounts and move money, and repeat some movements under the same id. Most also place holds, which
 * are captured, released, left to lapse or left open, and turn on the journal and read it.
 */
final class LedgerWorkload implements Workload {
    private static final List<String> NAMES = List.of("ann", "bob");
    private static final int PAGE = 250;
    private static final long OUTLASTS_THE_RUN = 24 * 3600 * SECOND;

    private static final Operation<LedgerState> BALANCES =
            read("balances", ledger -> ledger.async().balances(NAMES).thenApply(TreeMap::new), LedgerState::balances);

    private static final Operation<LedgerState> ACCOUNTS = read(
            "accounts",
            ledger -> ledger.async()
                    .accounts(PAGE)
                    .thenApply(page -> new TreeMap<>(
                            page.items().stream().collect(toMap(Account::name, LedgerWorkload::figures)))),
            LedgerState::accounts);

    private static final Operation<LedgerState> HOLDS = read(
            "holds",
            ledger -> ledger.async()
                    .holds(PAGE)
                    .thenApply(page -> page.items().stream().map(Movement::id).collect(toCollection(TreeSet::new))),
            LedgerState::openHolds);

    private static final Operation<LedgerState> ENABLE_JOURNAL = of(
            "enable the journal",
            ledger -> ledger.journal().async().enable(10_000),
            state -> state.switchJournal(true));

    private static final Operation<LedgerState> DISABLE_JOURNAL = of(
            "disable the journal", ledger -> ledger.journal().async().disable(), state -> state.switchJournal(false));

    private static final Operation<LedgerState> JOURNAL_STATUS = read(
            "journal status",
            ledger -> ledger.journal().async().status().thenApply(Optional::isPresent),
            LedgerState::hasJournal);

    private final Simulation run;
    private final History<LedgerState> history;
    private final RollbackCheck rollback;
    private final LedgerJournalReader reader;
    private final List<Operation<LedgerState>> movements = new ArrayList<>();

    /** A ledger that has never had a hold or a journal is stored, and written, in a way of its own. */
    private final boolean staysPlain;

    private int holds;

    LedgerWorkload(Simulation run) {
        this.run = run;
        history = new History<>(run, LedgerState.EMPTY);
        rollback = new RollbackCheck(run);
        reader = new LedgerJournalReader(run, history, client -> ledger(client.baton));
        staysPlain = run.chance.percent(25);
    }

    @Override
    public void start() {
        List<Operation<LedgerState>> first = new ArrayList<>();
        NAMES.forEach(account -> first.add(open(account)));
        first.add(
                move("funds", NAMES.stream().map(name -> Leg.deposit(name, 60)).toList()));
        if (!staysPlain && run.chance.percent(60)) {
            first.add(ENABLE_JOURNAL);
        }
        first.forEach(step -> run.survivor().after(0, () -> history.make(run.survivor(), step, () -> {})));
        run.startPrograms(run.chance.between(2, 5), 2 * SECOND, (client, next) -> rollback.add(step(client, next)));
    }

    @Override
    public void finish() {
        history.finish(List.of(BALANCES));
        rollback.finish(() -> ledger(run.survivor().baton).async().acceptLoss());
        history.finish(List.of(open("ann"), moveOneLeg("last", Leg.deposit("ann", 1)), ENABLE_JOURNAL));
        reader.finish();
        history.finish(List.of(ACCOUNTS, HOLDS));
    }

    @Override
    public boolean keeps(String key) {
        return key.matches(".*ledger:\\{bank}(:version|:accounts|:holds|:held|:lapsed|:journal)?");
    }

    private Call<?> step(ClientProcess client, Runnable next) {
        if (staysPlain || run.chance.percent(35)) {
            return history.make(client, chooseWithoutHolds(), next);
        }
        String recent = "h" + run.chance.between(Math.max(1, holds - 2), Math.max(1, holds));
        return switch (run.chance.between(0, 11)) {
            case 0, 1, 2, 3 -> hold(client, next);
            case 4 -> history.make(client, capture(recent), next);
            case 5 -> history.make(client, capture(recent, run.chance.between(1, 15)), next);
            case 6 -> history.make(client, release(recent), next);
            case 7 -> history.make(client, run.chance.oneOf(List.of(HOLDS, JOURNAL_STATUS, movement(recent))), next);
            case 8 -> history.make(client, switchJournal(), next);
            case 9 -> reader.addUp(client, run.chance.oneOf(NAMES), next);
            default -> reader.copy(client, next);
        };
    }

    private Operation<LedgerState> chooseWithoutHolds() {
        String account = run.chance.oneOf(NAMES);
        int choice = run.chance.between(0, 9);
        if (choice == 0) {
            return run.chance.oneOf(List.of(open(account), close(account)));
        } else if (choice == 1) {
            return run.chance.oneOf(List.of(BALANCES, ACCOUNTS, account(account), movement("m0")));
        } else if (choice <= 3 && !movements.isEmpty()) {
            return run.chance.oneOf(movements);
        }
        String id = "m" + movements.size();
        Operation<LedgerState> operation =
                choice <= 5 ? move(id, List.of(chooseLeg(), chooseLeg())) : moveOneLeg(id, chooseLeg());
        movements.add(operation);
        return operation;
    }

    private Leg chooseLeg() {
        int first = run.chance.between(0, 1);
        long amount = run.chance.between(1, 50);
        return switch (run.chance.between(0, 5)) {
            case 0, 1 -> Leg.deposit(NAMES.get(first), amount);
            case 2 -> Leg.withdrawal(NAMES.get(first), amount);
            default -> Leg.transfer(NAMES.get(first), NAMES.get(1 - first), amount);
        };
    }

    private Operation<LedgerState> switchJournal() {
        if (run.chance.percent(80)) {
            return ENABLE_JOURNAL;
        }
        reader.expectGaps();
        return DISABLE_JOURNAL;
    }

    private Call<?> hold(ClientProcess client, Runnable next) {
        String id = "h" + ++holds;
        int first = run.chance.between(0, 1);
        String payer = NAMES.get(first);
        String receiver = NAMES.get(1 - first);
        long amount = run.chance.between(1, 30);
        long time = run.chance.percent(25) ? OUTLASTS_THE_RUN : SECOND / 10 + run.chance.upTo(3 * SECOND);
        Duration term = Duration.ofMillis(time / MILLISECOND);
        Operation<LedgerState> operation = of(
                "hold " + id + " of " + amount + " from " + payer + " for " + term,
                ledger -> ledger.async().hold(id, payer, receiver, amount, term).thenApply(HoldResult::outcome),
                state -> state.hold(id, Leg.transfer(payer, receiver, amount)));
        Call<?> call = history.make(client, operation, next);
        if (time != OUTLASTS_THE_RUN) {
            history.expire(call, time, state -> state.lapse(id));
        }
        return call;
    }

    private static Operation<LedgerState> open(String account) {
        return of("open " + account, ledger -> ledger.async().open(account), state -> state.open(account));
    }

    private static Operation<LedgerState> close(String account) {
        return of("close " + account, ledger -> ledger.async().close(account), state -> state.close(account));
    }

    private static Operation<LedgerState> move(String id, List<Leg> legs) {
        return of(
                id + " " + legs,
                ledger -> ledger.async().move(id, legs).thenApply(MovementResult::outcome),
                state -> state.move(id, legs));
    }

    private static Operation<LedgerState> moveOneLeg(String id, Leg leg) {
        return of(id + " " + leg, ledger -> send(ledger.async(), id, leg), state -> state.move(id, List.of(leg)));
    }

    private static CompletableFuture<Ledger.Outcome> send(Ledger.Async ledger, String id, Leg leg) {
        if (leg.payer().isEmpty()) {
            return ledger.deposit(id, leg.receiver().orElseThrow(), leg.amount());
        }
        return leg.receiver().isEmpty()
                ? ledger.withdraw(id, leg.payer().get(), leg.amount())
                : ledger.transfer(id, leg.payer().get(), leg.receiver().get(), leg.amount());
    }

    private static Operation<LedgerState> capture(String id) {
        return of(
                "capture " + id,
                ledger -> ledger.async().capture(id).thenApply(HoldResult::outcome),
                state -> state.end(id, Movement.State.CAPTURED, all -> all));
    }

    private static Operation<LedgerState> capture(String id, long amount) {
        return of(
                "capture " + amount + " of " + id,
                ledger -> ledger.async().capture(id, amount).thenApply(HoldResult::outcome),
                state -> state.end(id, Movement.State.CAPTURED, all -> amount));
    }

    private static Operation<LedgerState> release(String id) {
        return of(
                "release " + id,
                ledger -> ledger.async().release(id).thenApply(HoldResult::outcome),
                state -> state.end(id, Movement.State.RELEASED, all -> 0L));
    }

    private static Operation<LedgerState> movement(String id) {
        return read(
                "look up " + id,
                ledger -> ledger.async()
                        .movement(id)
                        .thenApply(
                                found -> found.map(each -> new Remembered(each.state(), each.legs(), each.captured()))),
                state -> Optional.ofNullable(state.movements().get(id)));
    }

    private static Operation<LedgerState> account(String name) {
        return read(
                "account " + name,
                ledger -> ledger.async().account(name).thenApply(found -> found.map(LedgerWorkload::figures)),
                state -> Optional.ofNullable(state.accounts().get(name)));
    }

    private static Figures figures(Account account) {
        return new Figures(account.balance(), account.held());
    }

    private static Ledger ledger(Baton baton) {
        return baton.ledger("bank");
    }

    private static Operation<LedgerState> read(
            String label, Function<Ledger, CompletableFuture<?>> call, Function<LedgerState, Object> answer) {
        return of(label, call, state -> new Effect<>(state, answer.apply(state)));
    }

    private static Operation<LedgerState> of(
            String label,
            Function<Ledger, CompletableFuture<?>> call,
            Function<LedgerState, Effect<LedgerState>> model) {
        return new Operation<>("ledger." + label, baton -> call.apply(ledger(baton)), model);
    }
}
