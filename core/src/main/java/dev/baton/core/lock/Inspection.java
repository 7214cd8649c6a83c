package dev.baton.core.lock;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.core.async.Futures;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.LockStore;
import dev.baton.lock.LockStatus;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One reading of a lock's holders and line. The server lists holders by the page, and a page may have only lapsed ones.
 * So this reads on until it has enough to show, or has seen them all.
 */
final class Inspection {
    private static final int ENOUGH_HOLDERS = 200;
    private static final int MOST_WAITERS = 100;

    private final Function<Optional<String>, CompletableFuture<LockStore.HolderPage>> readPage;

    /** The server may list a holder on two pages. */
    private final Map<Identity, LockStatus.Holder> found = new LinkedHashMap<>();

    record Status(List<LockStatus.Holder> holders, long waiters, List<LockStatus.Waiter> line) implements LockStatus {}

    private record Identity(long token, String label) {}

    private Inspection(Function<Optional<String>, CompletableFuture<LockStore.HolderPage>> readPage) {
        this.readPage = readPage;
    }

    /** Inspects a lock for an application. All its pages share one call timeout. */
    static CompletableFuture<LockStatus> of(LockStore store, Timing timing, LockSpec lock) {
        return of(store, timing, lock, MOST_WAITERS);
    }

    /** The same, for a caller that has no use for the line. */
    static CompletableFuture<LockStatus> ofHolders(LockStore store, Timing timing, LockSpec lock) {
        return of(store, timing, lock, 0);
    }

    private static CompletableFuture<LockStatus> of(LockStore store, Timing timing, LockSpec lock, int mostWaiters) {
        TimeBudget budget = new TimeBudget(timing, lock);
        return start(cursor -> cursor.isEmpty()
                ? store.holders(lock, cursor, mostWaiters)
                : budget.cutShort(store.holders(lock, cursor, mostWaiters), () -> "looking through its holders"));
    }

    /** {@code readPage} is given a cursor, or none for the first page. */
    static CompletableFuture<LockStatus> start(
            Function<Optional<String>, CompletableFuture<LockStore.HolderPage>> readPage) {
        return new Inspection(readPage).readFrom(Optional.empty());
    }

    private CompletableFuture<LockStatus> readFrom(Optional<String> cursor) {
        return Futures.then(readPage.apply(cursor), page -> {
            page.holders().forEach(holder -> found.put(new Identity(holder.fencingToken(), holder.label()), holder));
            return page.nextCursor().isEmpty() || found.size() >= ENOUGH_HOLDERS
                    ? completedFuture(status(page))
                    : readFrom(page.nextCursor());
        });
    }

    private LockStatus status(LockStore.HolderPage last) {
        return new Status(
                found.values().stream()
                        .sorted(Comparator.comparingLong(LockStatus.Holder::fencingToken))
                        .toList(),
                last.waiters(),
                last.line());
    }
}
