package dev.baton.tck.counter;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement.State;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * A ledger whose calls come one at a time, and whose holds do not lapse.
 *
 * @param balances has the accounts that are open
 */
record LedgerModel(Map<String, Long> balances, Map<String, Remembered> movements, boolean hasJournal) {
    static final LedgerModel EMPTY = new LedgerModel(Map.of(), Map.of(), false);

    /** The accounts that programs use, with the floor that each is always opened with. */
    static final Map<String, Long> FLOORS = ImmutableMap.of("a", 0L, "b", 0L, "credit", -5L, "spare", 0L);

    record Remembered(State state, List<Leg> legs, long captured) {}

    record Figures(long balance, long held, long incoming) {}

    /** {@code leg} is the index of the leg that {@code account} has refused, or -1. */
    record Moved(Ledger.Outcome outcome, Optional<String> account, int leg) {}

    record Held(HoldResult.Outcome outcome, Optional<State> state, Optional<String> account) {}

    Map<String, Figures> accounts() {
        return Maps.toMap(
                balances.keySet(),
                name -> new Figures(balance(name), held(name, Leg::payer), held(name, Leg::receiver)));
    }

    Map<String, Remembered> openHolds() {
        return Maps.filterValues(movements, movement -> movement.state == State.HELD);
    }

    Effect<LedgerModel> open(String account) {
        return balances.containsKey(account)
                ? new Effect<>(this, false)
                : new Effect<>(withBalances(Operation.with(balances, account, 0L)), true);
    }

    Effect<LedgerModel> close(String account) {
        if (!balances.containsKey(account)) {
            return new Effect<>(this, Ledger.CloseOutcome.UNKNOWN_ACCOUNT);
        } else if (held(account, Leg::payer) > 0 || held(account, Leg::receiver) > 0) {
            return new Effect<>(this, Ledger.CloseOutcome.HAS_HOLDS);
        } else if (balance(account) != 0) {
            return new Effect<>(this, Ledger.CloseOutcome.NOT_EMPTY);
        }
        return new Effect<>(
                withBalances(Map.copyOf(Maps.filterKeys(balances, name -> !name.equals(account)))),
                Ledger.CloseOutcome.CLOSED);
    }

    Effect<LedgerModel> move(String id, List<Leg> legs) {
        Remembered movement = new Remembered(State.APPLIED, legs, 0);
        if (movements.containsKey(id)) {
            Ledger.Outcome outcome =
                    movement.equals(movements.get(id)) ? Ledger.Outcome.DUPLICATE : Ledger.Outcome.CONFLICT;
            return new Effect<>(this, new Moved(outcome, Optional.empty(), -1));
        }
        LedgerModel after = this;
        for (int i = 0; i < legs.size(); i++) {
            Optional<Moved> refusal = after.refusal(legs.get(i), i);
            if (refusal.isPresent()) {
                return new Effect<>(this, refusal.get());
            }
            after = after.paying(legs.get(i), legs.get(i).amount());
        }
        return new Effect<>(after.with(id, movement), new Moved(Ledger.Outcome.APPLIED, Optional.empty(), -1));
    }

    Effect<LedgerModel> hold(String id, Leg leg) {
        Remembered earlier = movements.get(id);
        if (earlier != null) {
            boolean isSame = earlier.state != State.APPLIED && earlier.legs.equals(List.of(leg));
            return answer(id, isSame ? HoldResult.Outcome.DUPLICATE : HoldResult.Outcome.CONFLICT);
        }
        Optional<Moved> refusal =
                refusal(leg, 0).or(() -> tooMuchHeld(leg, Leg::payer)).or(() -> tooMuchHeld(leg, Leg::receiver));
        if (refusal.isPresent()) {
            HoldResult.Outcome outcome =
                    HoldResult.Outcome.valueOf(refusal.get().outcome.name());
            return new Effect<>(this, new Held(outcome, Optional.empty(), refusal.get().account));
        }
        return with(id, new Remembered(State.HELD, List.of(leg), 0)).answer(id, HoldResult.Outcome.APPLIED);
    }

    /** Captures or releases a hold. {@code part} gives what is captured of the amount that is held. */
    Effect<LedgerModel> end(String id, State end, Function<Long, Long> part) {
        Remembered hold = movements.get(id);
        if (hold == null || hold.state == State.APPLIED) {
            return answer(id, HoldResult.Outcome.UNKNOWN_HOLD);
        }
        Leg leg = hold.legs.get(0);
        Remembered ended = new Remembered(end, hold.legs, part.apply(leg.amount()));
        if (hold.state != State.HELD) {
            return answer(id, hold.equals(ended) ? HoldResult.Outcome.DUPLICATE : HoldResult.Outcome.CONFLICT);
        } else if (ended.captured > leg.amount()) {
            return answer(id, HoldResult.Outcome.EXCEEDS_HOLD);
        }
        return paying(leg, ended.captured).with(id, ended).answer(id, HoldResult.Outcome.APPLIED);
    }

    /** Its result is whether that changed anything. */
    Effect<LedgerModel> switchJournal(boolean on) {
        return new Effect<>(new LedgerModel(balances, movements, on), on != hasJournal);
    }

    private Optional<Moved> refusal(Leg leg, int index) {
        Optional<String> payer = leg.payer();
        Optional<String> receiver = leg.receiver();
        if (payer.isPresent() && !balances.containsKey(payer.get())) {
            return Optional.of(new Moved(Ledger.Outcome.UNKNOWN_PAYER, payer, index));
        } else if (receiver.isPresent() && !balances.containsKey(receiver.get())) {
            return Optional.of(new Moved(Ledger.Outcome.UNKNOWN_RECEIVER, receiver, index));
        } else if (payer.isPresent() && spareAfter(payer.get(), leg.amount()).signum() < 0) {
            return Optional.of(new Moved(Ledger.Outcome.INSUFFICIENT_FUNDS, payer, index));
        }
        return receiver.filter(name -> !isLong(sum(balance(name), held(name, Leg::receiver), leg.amount())))
                .map(name -> new Moved(Ledger.Outcome.OVERFLOW, receiver, index));
    }

    private Optional<Moved> tooMuchHeld(Leg leg, Function<Leg, Optional<String>> side) {
        return side.apply(leg)
                .filter(name -> !isLong(sum(held(name, side), leg.amount())))
                .map(name -> new Moved(Ledger.Outcome.OVERFLOW, Optional.of(name), 0));
    }

    /** Returns how far above its floor an account would be after paying an amount. */
    private BigInteger spareAfter(String account, long amount) {
        return sum(balance(account), -held(account, Leg::payer), -amount, -FLOORS.getOrDefault(account, 0L));
    }

    private long balance(String account) {
        return balances.getOrDefault(account, 0L);
    }

    private long held(String account, Function<Leg, Optional<String>> side) {
        return openHolds().values().stream()
                .map(hold -> hold.legs.get(0))
                .filter(leg -> side.apply(leg).equals(Optional.of(account)))
                .mapToLong(Leg::amount)
                .sum();
    }

    private LedgerModel paying(Leg leg, long amount) {
        return adding(leg.payer(), -amount).adding(leg.receiver(), amount);
    }

    private LedgerModel adding(Optional<String> account, long amount) {
        return account.map(name -> withBalances(Operation.with(balances, name, balance(name) + amount)))
                .orElse(this);
    }

    private LedgerModel withBalances(Map<String, Long> others) {
        return new LedgerModel(others, movements, hasJournal);
    }

    private LedgerModel with(String id, Remembered movement) {
        return new LedgerModel(balances, Operation.with(movements, id, movement), hasJournal);
    }

    private Effect<LedgerModel> answer(String id, HoldResult.Outcome outcome) {
        Optional<State> state =
                Optional.ofNullable(movements.get(id)).map(Remembered::state).filter(each -> each != State.APPLIED);
        return new Effect<>(this, new Held(outcome, state, Optional.empty()));
    }

    private static BigInteger sum(long... terms) {
        return LongStream.of(terms).mapToObj(BigInteger::valueOf).reduce(BigInteger.ZERO, BigInteger::add);
    }

    private static boolean isLong(BigInteger number) {
        return number.bitLength() < Long.SIZE;
    }
}
