package dev.baton.simulation;

import com.google.common.collect.Maps;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement.State;
import dev.baton.simulation.Operation.Effect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The model of a ledger whose accounts cannot be overdrawn, and whose amounts are too small to overflow. */
record LedgerState(Map<String, Long> balances, Map<String, Remembered> movements, boolean hasJournal) {
    static final LedgerState EMPTY = new LedgerState(Map.of(), Map.of(), false);

    record Remembered(State state, List<Leg> legs, long captured) {}

    record Figures(long balance, long held) {}

    Map<String, Figures> accounts() {
        return Maps.toMap(balances.keySet(), name -> new Figures(balances.get(name), held(name, Leg::payer)));
    }

    Set<String> openHolds() {
        return Maps.filterValues(movements, movement -> movement.state == State.HELD)
                .keySet();
    }

    Effect<LedgerState> open(String account) {
        return balances.containsKey(account)
                ? new Effect<>(this, false)
                : new Effect<>(withBalances(Operation.with(balances, account, 0L)), true);
    }

    Effect<LedgerState> close(String account) {
        if (!balances.containsKey(account)) {
            return new Effect<>(this, Ledger.CloseOutcome.UNKNOWN_ACCOUNT);
        } else if (held(account, Leg::payer) + held(account, Leg::receiver) > 0) {
            return new Effect<>(this, Ledger.CloseOutcome.HAS_HOLDS);
        } else if (balances.get(account) != 0) {
            return new Effect<>(this, Ledger.CloseOutcome.NOT_EMPTY);
        }
        return new Effect<>(
                withBalances(Maps.filterKeys(balances, name -> !name.equals(account))), Ledger.CloseOutcome.CLOSED);
    }

    Effect<LedgerState> move(String id, List<Leg> legs) {
        if (movements.containsKey(id)) {
            return new Effect<>(this, Ledger.Outcome.DUPLICATE);
        }
        LedgerState after = this;
        for (Leg leg : legs) {
            Ledger.Outcome outcome = after.outcomeOf(leg);
            if (outcome != Ledger.Outcome.APPLIED) {
                return new Effect<>(this, outcome);
            }
            after = after.paying(leg, leg.amount());
        }
        return new Effect<>(after.with(id, new Remembered(State.APPLIED, legs, 0)), Ledger.Outcome.APPLIED);
    }

    Effect<LedgerState> hold(String id, Leg leg) {
        if (movements.containsKey(id)) {
            return new Effect<>(this, HoldResult.Outcome.DUPLICATE);
        }
        HoldResult.Outcome outcome = HoldResult.Outcome.valueOf(outcomeOf(leg).name());
        return new Effect<>(
                outcome == HoldResult.Outcome.APPLIED ? with(id, new Remembered(State.HELD, List.of(leg), 0)) : this,
                outcome);
    }

    /** Captures or releases a hold. {@code part} gives what is captured of the amount that is held. */
    Effect<LedgerState> end(String id, State end, Function<Long, Long> part) {
        Remembered hold = movements.get(id);
        if (hold == null) {
            return new Effect<>(this, HoldResult.Outcome.UNKNOWN_HOLD);
        }
        Leg leg = hold.legs.get(0);
        Remembered ended = new Remembered(end, hold.legs, part.apply(leg.amount()));
        if (hold.state == State.LAPSED) {
            return new Effect<>(this, HoldResult.Outcome.LAPSED);
        } else if (hold.state != State.HELD) {
            return new Effect<>(this, hold.equals(ended) ? HoldResult.Outcome.DUPLICATE : HoldResult.Outcome.CONFLICT);
        } else if (ended.captured > leg.amount()) {
            return new Effect<>(this, HoldResult.Outcome.EXCEEDS_HOLD);
        }
        return new Effect<>(paying(leg, ended.captured).with(id, ended), HoldResult.Outcome.APPLIED);
    }

    LedgerState lapse(String id) {
        return openHolds().contains(id) ? with(id, new Remembered(State.LAPSED, movements.get(id).legs, 0)) : this;
    }

    /** Its answer is whether that changed anything. */
    Effect<LedgerState> switchJournal(boolean on) {
        return new Effect<>(new LedgerState(balances, movements, on), on != hasJournal);
    }

    private Ledger.Outcome outcomeOf(Leg leg) {
        if (!leg.payer().map(balances::containsKey).orElse(true)) {
            return Ledger.Outcome.UNKNOWN_PAYER;
        } else if (!leg.receiver().map(balances::containsKey).orElse(true)) {
            return Ledger.Outcome.UNKNOWN_RECEIVER;
        }
        return leg.payer()
                .filter(payer -> balances.get(payer) - held(payer, Leg::payer) < leg.amount())
                .map(payer -> Ledger.Outcome.INSUFFICIENT_FUNDS)
                .orElse(Ledger.Outcome.APPLIED);
    }

    private long held(String account, Function<Leg, Optional<String>> side) {
        return openHolds().stream()
                .map(id -> movements.get(id).legs.get(0))
                .filter(leg -> side.apply(leg).equals(Optional.of(account)))
                .mapToLong(Leg::amount)
                .sum();
    }

    private LedgerState paying(Leg leg, long amount) {
        return adding(leg.payer(), -amount).adding(leg.receiver(), amount);
    }

    private LedgerState adding(Optional<String> account, long amount) {
        return account.map(name -> withBalances(Operation.with(balances, name, balances.get(name) + amount)))
                .orElse(this);
    }

    private LedgerState withBalances(Map<String, Long> others) {
        return new LedgerState(others, movements, hasJournal);
    }

    private LedgerState with(String id, Remembered movement) {
        return new LedgerState(balances, Operation.with(movements, id, movement), hasJournal);
    }
}
