package dev.baton.core.limit;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Ids;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.wait.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** A client's {@link WaitingLine}s: one for each subject that has waiters, which all handles with equal limits share. */
final class WaitingLines {
    private record Key(LimitSet limits, String subject) {}

    private final Timing timing;
    private final Waits waits;
    private final Ids ids;
    private final ConcurrentMap<Key, WaitingLine> lines = new ConcurrentHashMap<>();

    WaitingLines(Timing timing, Waits waits, Ids ids) {
        this.timing = timing;
        this.waits = waits;
        this.ids = ids;
    }

    /** Waits until a request is granted, or it is clear that it will not be by {@code waitEnds}, on the timers' clock. */
    CompletableFuture<LimiterStore.Ruling> await(
            UsageMoves usage, String subject, LimiterStore.Demand demand, long waitEnds) {
        Waiter waiter = new Waiter(demand, waitEnds, timing);
        if (!waits.admit(usage.limits().limiter(), waiter.admission)) {
            Futures.when(waiter.admission, any -> {}, waiter::fail);
            return waiter.result;
        }
        Key key = new Key(usage.limits(), subject);
        WaitingLine line;
        do {
            line = lines.computeIfAbsent(
                    key, absent -> new WaitingLine(usage, subject, ids.next(), timing, () -> lines.remove(key)));
        } while (!line.join(waiter));
        return waiter.result;
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    /** Has a subject's waiters ask at once, since permits may have come back sooner than they were told. */
    void askAgain(LimitSet limits, String subject) {
        WaitingLine line = lines.get(new Key(limits, subject));
        if (line != null) {
            line.ask();
        }
    }
}
