package dev.baton.core.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.OutcomeUnknownException;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.JournalStore;
import dev.baton.core.store.ObjectName;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.JournalEntry;
import dev.baton.internal.Checks;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The handle of a ledger's or an inventory's journal.
 *
 * @param <E> its entries
 */
final class JournalHandle<E extends JournalEntry> implements Journal<E> {
    private static final long LARGEST_CAPACITY = 1_000_000_000;

    private final Callbacks callbacks;
    private final Timing timing;
    private final ObjectName object;
    private final JournalStore<E> store;
    private final Supplier<CompletableFuture<Boolean>> lapseSome;
    private final Operations direct;

    /** {@code lapseSome} lets some of the object's overdue holds or reservations lapse. */
    JournalHandle(
            Callbacks callbacks,
            Timing timing,
            ObjectName object,
            JournalStore<E> store,
            Supplier<CompletableFuture<Boolean>> lapseSome) {
        this.callbacks = callbacks;
        this.timing = timing;
        this.object = object;
        this.store = store;
        this.lapseSome = lapseSome;
        direct = new Operations(callbacks.direct());
    }

    @Override
    public boolean enable(long capacity) {
        return Blocking.join(direct.enable(capacity));
    }

    @Override
    public boolean disable() {
        return Blocking.join(direct.disable());
    }

    @Override
    public Optional<Status> status() {
        return Blocking.join(direct.status());
    }

    @Override
    public Page<E> read(JournalCursor after, int max) {
        return Blocking.join(direct.read(after, max));
    }

    @Override
    public Statement<E> statement(String name, int max) {
        return Blocking.join(direct.statement(name, max));
    }

    @Override
    public Statement<E> statement(String name, JournalCursor before, int max) {
        return Blocking.join(direct.statement(name, before, max));
    }

    @Override
    public Statement<E> newest(int max) {
        return Blocking.join(direct.newest(max));
    }

    @Override
    public Statement<E> newest(JournalCursor before, int max) {
        return Blocking.join(direct.newest(before, max));
    }

    @Override
    public Optional<JournalCursor> firstSince(Instant time) {
        return Blocking.join(direct.firstSince(time));
    }

    @Override
    public Async<E> async() {
        return new Operations(callbacks.onExecutor());
    }

    @Override
    public String toString() {
        return "journal of " + object;
    }

    /** Takes the steps that follow the first. The journal is on by then, so no failure may say that nothing happened. */
    private CompletableFuture<Boolean> finishEnabling(boolean wasOff) {
        CompletableFuture<Boolean> steps = Futures.until(() -> Futures.then(
                // With a backend that answers at once, each step on this thread would make its stack deeper.
                CompletableFuture.supplyAsync(() -> true, timing.realTime()),
                any -> Futures.map(store.takeFurtherStep(), more -> more ? Optional.empty() : Optional.of(wasOff))));
        return Futures.recover(steps, failure -> {
            throw new OutcomeUnknownException(
                    "The " + this + " was turned on, and then " + failure.getMessage()
                            + ". Call enable again to finish",
                    failure);
        });
    }

    /**
     * Nothing lapses until a call looks, so a read that finds something overdue has it lapse and reads again. It does so
     * only once, since on a busy object there may always be more.
     */
    private <T> CompletableFuture<T> withLapses(Supplier<CompletableFuture<JournalStore.Reading<T>>> read) {
        TimeBudget budget = new TimeBudget(timing, object);
        return Futures.then(read.get(), first -> {
            if (!first.isOverdue() || budget.leftForRepeats() == 0) {
                return completedFuture(first.answer());
            }
            CompletableFuture<T> second =
                    Futures.map(Futures.then(lapseSome.get(), more -> read.get()), JournalStore.Reading::answer);
            return budget.cutShort(second, () -> "recording lapses in its journal");
        });
    }

    private final class Operations implements Async<E> {
        private final ReturnKind returns;

        Operations(ReturnKind returns) {
            this.returns = returns;
        }

        @Override
        public CompletableFuture<Boolean> enable(long capacity) {
            Checks.count("capacity", capacity, LARGEST_CAPACITY);
            return returns.give(Futures.then(
                    store.enable(capacity),
                    first -> first.hasMoreToDo() ? finishEnabling(!first.wasOn()) : completedFuture(!first.wasOn())));
        }

        @Override
        public CompletableFuture<Boolean> disable() {
            return returns.give(store.disable());
        }

        @Override
        public CompletableFuture<Optional<Status>> status() {
            return returns.give(store.status());
        }

        @Override
        public CompletableFuture<Page<E>> read(JournalCursor after, int max) {
            requireNonNull(after, "cursor");
            Checks.count("max", max, Checks.MOST_ITEMS);
            return returns.give(withLapses(() -> store.read(after, max)));
        }

        @Override
        public CompletableFuture<Statement<E>> statement(String name, int max) {
            return firstPage(Checks.name("name", name), max);
        }

        @Override
        public CompletableFuture<Statement<E>> statement(String name, JournalCursor before, int max) {
            return pageBefore(Checks.name("name", name), before, max);
        }

        @Override
        public CompletableFuture<Statement<E>> newest(int max) {
            return firstPage(null, max);
        }

        @Override
        public CompletableFuture<Statement<E>> newest(JournalCursor before, int max) {
            return pageBefore(null, before, max);
        }

        @Override
        public CompletableFuture<Optional<JournalCursor>> firstSince(Instant time) {
            return returns.give(store.firstSince(requireNonNull(time, "time")));
        }

        private CompletableFuture<Statement<E>> firstPage(@Nullable String name, int max) {
            Checks.count("max", max, Checks.MOST_ITEMS);
            return returns.give(withLapses(() -> store.statement(name, null, max)));
        }

        private CompletableFuture<Statement<E>> pageBefore(@Nullable String name, JournalCursor before, int max) {
            checkArgument(
                    requireNonNull(before, "cursor").number() > 0,
                    "A statement goes on from the cursor of one of its entries, not from \"%s\"",
                    before);
            Checks.count("max", max, Checks.MOST_ITEMS);
            return returns.give(Futures.map(store.statement(name, before, max), JournalStore.Reading::answer));
        }
    }
}
