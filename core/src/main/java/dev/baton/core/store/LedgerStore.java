package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One ledger on the server. {@link Ledger} says what each operation does.
 *
 * <p>A call lets only some overdue holds lapse. Where those that are left could change its answer, it gives nothing, has
 * done nothing else, and must be made again.
 */
public interface LedgerStore {
    CompletableFuture<Boolean> open(String account, long floor);

    CompletableFuture<Optional<Ledger.CloseOutcome>> close(String account, Deadline deadline);

    CompletableFuture<Optional<Ledger.Outcome>> move(String id, Leg leg, Deadline deadline);

    CompletableFuture<Optional<MovementResult>> move(String id, List<Leg> legs, Deadline deadline);

    CompletableFuture<Optional<HoldResult>> hold(String id, Leg leg, Duration time, Deadline deadline);

    /** Without an amount, it captures all that is held. */
    CompletableFuture<HoldResult> capture(String id, OptionalLong amount);

    CompletableFuture<HoldResult> release(String id);

    /** It may need a second call, which ends by {@code deadline}. So may {@link #balances}. */
    CompletableFuture<OptionalLong> balance(String account, Deadline deadline);

    CompletableFuture<Map<String, Long>> balances(List<String> accounts, Deadline deadline);

    /** The list has the account, if it exists. */
    CompletableFuture<Optional<List<Account>>> account(String name);

    CompletableFuture<Optional<Movement>> movement(String id);

    /** The first page has no cursor. */
    CompletableFuture<Optional<Page<Account>>> accounts(@Nullable String cursor, int max);

    /** The first page has no cursor. */
    CompletableFuture<Optional<Page<Movement>>> holds(@Nullable String cursor, int max);

    /** Lets some overdue holds lapse. Its answer is whether there are more. */
    CompletableFuture<Boolean> lapseSome();

    JournalStore<LedgerEntry> journal();
}
