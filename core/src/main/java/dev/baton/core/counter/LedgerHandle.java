package dev.baton.core.counter;

import dev.baton.Page;
import dev.baton.core.async.Blocking;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Journal;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A ledger's handle, which blocks on its {@link LedgerOperations}. */
final class LedgerHandle implements Ledger {
    private final Ledgers ledgers;
    private final LedgerOperations direct;

    LedgerHandle(Ledgers ledgers, LedgerOperations direct) {
        this.ledgers = ledgers;
        this.direct = direct;
    }

    @Override
    public String name() {
        return direct.name().name();
    }

    @Override
    public boolean open(String account, long floor) {
        return Blocking.join(direct.open(account, floor));
    }

    @Override
    public CloseOutcome close(String account) {
        return Blocking.join(direct.close(account));
    }

    @Override
    public Outcome deposit(String id, String account, long amount) {
        return Blocking.join(direct.deposit(id, account, amount));
    }

    @Override
    public Outcome withdraw(String id, String account, long amount) {
        return Blocking.join(direct.withdraw(id, account, amount));
    }

    @Override
    public Outcome transfer(String id, String payer, String receiver, long amount) {
        return Blocking.join(direct.transfer(id, payer, receiver, amount));
    }

    @Override
    public MovementResult move(String id, List<Leg> legs) {
        return Blocking.join(direct.move(id, legs));
    }

    @Override
    public HoldResult hold(String id, String payer, String receiver, long amount, Duration time) {
        return Blocking.join(direct.hold(id, payer, receiver, amount, time));
    }

    @Override
    public HoldResult hold(String id, String account, long amount, Duration time) {
        return Blocking.join(direct.hold(id, account, amount, time));
    }

    @Override
    public HoldResult capture(String id) {
        return Blocking.join(direct.capture(id));
    }

    @Override
    public HoldResult capture(String id, long amount) {
        return Blocking.join(direct.capture(id, amount));
    }

    @Override
    public HoldResult release(String id) {
        return Blocking.join(direct.release(id));
    }

    @Override
    public OptionalLong balance(String account) {
        return Blocking.join(direct.balance(account));
    }

    @Override
    public Map<String, Long> balances(Collection<String> accounts) {
        return Blocking.join(direct.balances(accounts));
    }

    @Override
    public Optional<Account> account(String account) {
        return Blocking.join(direct.account(account));
    }

    @Override
    public Page<Account> accounts(int max) {
        return Blocking.join(direct.accounts(max));
    }

    @Override
    public Page<Account> accounts(String cursor, int max) {
        return Blocking.join(direct.accounts(cursor, max));
    }

    @Override
    public Optional<Movement> movement(String id) {
        return Blocking.join(direct.movement(id));
    }

    @Override
    public Page<Movement> holds(int max) {
        return Blocking.join(direct.holds(max));
    }

    @Override
    public Page<Movement> holds(String cursor, int max) {
        return Blocking.join(direct.holds(cursor, max));
    }

    @Override
    public boolean isRolledBack() {
        return Blocking.join(direct.isRolledBack());
    }

    @Override
    public boolean acceptLoss() {
        return Blocking.join(direct.acceptLoss());
    }

    @Override
    public Journal<LedgerEntry> journal() {
        return direct.journal();
    }

    @Override
    public Ledger withRetention(Duration time) {
        return ledgers.ledger(direct.name(), Checks.period("retention", time));
    }

    @Override
    public Async async() {
        return direct.onExecutor();
    }

    @Override
    public String toString() {
        return direct.name().toString();
    }
}
