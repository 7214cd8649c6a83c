package dev.baton.core.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LedgerStore;
import dev.baton.core.store.ObjectName;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A ledger's operations. A script lets only a few holds lapse, and says "ask again" where those that are left could
 * change its answer. An operation asks again until its time is up, and then leaves the rest to {@link LapseSweeps}.
 */
record LedgerOperations(
        ReturnKind returns, ObjectName name, LedgerStore store, Timing timing, Versions versions, LapseSweeps sweeps)
        implements Ledger.Async {

    /** Each leg may name two accounts, and a script keeps to about 250 rows. */
    private static final int MOST_LEGS = 100;

    /** Returns the same operations, with futures that complete on the executor. */
    LedgerOperations onExecutor() {
        return new LedgerOperations(returns.callbacks().onExecutor(), name, store, timing, versions, sweeps);
    }

    Journal<LedgerEntry> journal() {
        return new JournalHandle<>(returns.callbacks(), timing, name, store.journal(), store::lapseSome);
    }

    @Override
    public CompletableFuture<Boolean> open(String account, long floor) {
        Checks.name("account", account);
        checkArgument(floor <= 0, "floor must be zero or less, but is %s", floor);
        return returns.give(store.open(account, floor));
    }

    @Override
    public CompletableFuture<Ledger.CloseOutcome> close(String account) {
        Checks.name("account", account);
        return write(deadline -> store.close(account, deadline));
    }

    @Override
    public CompletableFuture<Ledger.Outcome> deposit(String id, String account, long amount) {
        return moveOneLeg(id, Leg.deposit(account, amount));
    }

    @Override
    public CompletableFuture<Ledger.Outcome> withdraw(String id, String account, long amount) {
        return moveOneLeg(id, Leg.withdrawal(account, amount));
    }

    @Override
    public CompletableFuture<Ledger.Outcome> transfer(String id, String payer, String receiver, long amount) {
        return moveOneLeg(id, Leg.transfer(payer, receiver, amount));
    }

    @Override
    public CompletableFuture<MovementResult> move(String id, List<Leg> legs) {
        Checks.name("id", id);
        List<Leg> copy = List.copyOf(requireNonNull(legs, "legs"));
        Checks.count("the number of legs", copy.size(), MOST_LEGS);
        // What the movement does to one account is then a long too, as its entry in the journal needs.
        long room = Long.MAX_VALUE;
        for (Leg leg : copy) {
            room -= leg.amount();
            checkArgument(room >= 0, "the amounts of a movement's legs must add up to at most %s", Long.MAX_VALUE);
        }
        return write(deadline -> store.move(id, copy, deadline));
    }

    @Override
    public CompletableFuture<HoldResult> hold(String id, String payer, String receiver, long amount, Duration time) {
        return hold(id, Leg.transfer(payer, receiver, amount), time);
    }

    @Override
    public CompletableFuture<HoldResult> hold(String id, String account, long amount, Duration time) {
        return hold(id, Leg.withdrawal(account, amount), time);
    }

    @Override
    public CompletableFuture<HoldResult> capture(String id) {
        return returns.give(store.capture(Checks.name("id", id), OptionalLong.empty()));
    }

    @Override
    public CompletableFuture<HoldResult> capture(String id, long amount) {
        Checks.count("amount", amount, Long.MAX_VALUE);
        return returns.give(store.capture(Checks.name("id", id), OptionalLong.of(amount)));
    }

    @Override
    public CompletableFuture<HoldResult> release(String id) {
        return returns.give(store.release(Checks.name("id", id)));
    }

    @Override
    public CompletableFuture<OptionalLong> balance(String account) {
        return returns.give(store.balance(Checks.name("account", account), new TimeBudget(timing, name).deadline()));
    }

    @Override
    public CompletableFuture<Map<String, Long>> balances(Collection<String> accounts) {
        Checks.count("the number of accounts", accounts.size(), Checks.MOST_ITEMS);
        List<String> names = accounts.stream()
                .map(account -> Checks.name("account", account))
                .toList();
        return returns.give(store.balances(names, new TimeBudget(timing, name).deadline()));
    }

    @Override
    public CompletableFuture<Optional<Account>> account(String account) {
        Checks.name("account", account);
        return returns.give(Futures.map(
                read(() -> store.account(account)), found -> found.stream().findFirst()));
    }

    @Override
    public CompletableFuture<Page<Account>> accounts(int max) {
        return pageOfAccounts(null, max);
    }

    @Override
    public CompletableFuture<Page<Account>> accounts(String cursor, int max) {
        return pageOfAccounts(requireNonNull(cursor, "cursor"), max);
    }

    @Override
    public CompletableFuture<Optional<Movement>> movement(String id) {
        return returns.give(store.movement(Checks.name("id", id)));
    }

    @Override
    public CompletableFuture<Page<Movement>> holds(int max) {
        return pageOfHolds(null, max);
    }

    @Override
    public CompletableFuture<Page<Movement>> holds(String cursor, int max) {
        return pageOfHolds(requireNonNull(cursor, "cursor"), max);
    }

    @Override
    public CompletableFuture<Boolean> isRolledBack() {
        return returns.give(versions.isRolledBack(name));
    }

    @Override
    public CompletableFuture<Boolean> acceptLoss() {
        return returns.give(versions.acceptLoss(name));
    }

    private CompletableFuture<Ledger.Outcome> moveOneLeg(String id, Leg leg) {
        Checks.name("id", id);
        return write(deadline -> store.move(id, leg, deadline));
    }

    private CompletableFuture<HoldResult> hold(String id, Leg leg, Duration time) {
        Checks.name("id", id);
        Duration term = Checks.period("hold time", time);
        return write(deadline -> store.hold(id, leg, term, deadline));
    }

    private CompletableFuture<Page<Account>> pageOfAccounts(@Nullable String cursor, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(() -> store.accounts(cursor, max)));
    }

    private CompletableFuture<Page<Movement>> pageOfHolds(@Nullable String cursor, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(() -> store.holds(cursor, max)));
    }

    private <T> CompletableFuture<T> write(Function<Deadline, CompletableFuture<Optional<T>>> call) {
        return returns.give(new TimeBudget(timing, name).repeatWrite(call, this::leaveBacklogToSweep));
    }

    private <T> CompletableFuture<T> read(Supplier<CompletableFuture<Optional<T>>> call) {
        return new TimeBudget(timing, name).repeatRead(call, this::leaveBacklogToSweep);
    }

    /** Returns what the operation's time went on. */
    private String leaveBacklogToSweep() {
        sweeps.start(name, store::lapseSome);
        return "a backlog, such as of holds that have lapsed. They go on being freed, so try again";
    }
}
