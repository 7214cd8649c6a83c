package dev.baton.core.store.redis;

import com.google.common.base.CharMatcher;
import dev.baton.core.call.Reply;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.LockStore.HolderPage;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.StoredHolder;
import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the reply of {@code lock/inspect}. */
final class LockInspectionFormat {
    // What follows the ticket's id in a holder's field, unless it simply holds the lock.
    private static final String REVOKED = "!";
    private static final String MINIMUM_HOLD = "~";

    private record Waiter(String label, Optional<String> process, int permits, boolean isExclusive, Instant since)
            implements LockStatus.Waiter {}

    private LockInspectionFormat() {}

    static HolderPage readPage(LockSpec lock, Reply reply) {
        long waiters = reply.number();
        Optional<String> next = Optional.of(reply.text()).filter(cursor -> !cursor.equals(KeyScan.START_AND_END));
        List<StoredHolder> holders = reply.list(reply.number(), each -> readHolder(lock, each));
        List<LockStatus.Waiter> line = new ArrayList<>();
        while (reply.hasMore()) {
            line.add(readWaiter(lock, reply));
        }
        return new HolderPage(holders, waiters, List.copyOf(line), next);
    }

    private static StoredHolder readHolder(LockSpec lock, Reply reply) {
        String field = reply.text();
        long token = reply.number();
        long weight = reply.number();
        Instant since = reply.time();
        Duration remaining = Duration.ofNanos(reply.clock().nanosUntil(reply.number()));
        String label = reply.text();
        String id = CharMatcher.anyOf(REVOKED + MINIMUM_HOLD).trimTrailingFrom(field);
        return new StoredHolder(
                lock.object(),
                field,
                label,
                process(lock, id, label),
                state(field),
                token,
                permits(lock, weight),
                weight >= lock.capacity(),
                since,
                remaining);
    }

    private static Waiter readWaiter(LockSpec lock, Reply reply) {
        String id = reply.text();
        long weight = reply.number();
        long capacity = reply.number();
        Instant since = reply.time();
        String label = reply.text();
        return new Waiter(label, process(lock, id, label), permits(lock, weight), weight >= capacity, since);
    }

    private static LockStatus.State state(String field) {
        if (field.endsWith(REVOKED)) {
            return LockStatus.State.REVOKED;
        }
        return field.endsWith(MINIMUM_HOLD) ? LockStatus.State.MINIMUM_HOLD : LockStatus.State.HELD;
    }

    /** Where the id has no process, the label is that, except for a candidate of version 0.1. */
    private static Optional<String> process(LockSpec lock, String id, String label) {
        return TicketIds.processOf(id)
                .or(() -> lock.kind() == ObjectKind.ELECTION ? Optional.empty() : Optional.of(label));
    }

    private static int permits(LockSpec lock, long weight) {
        return lock.kind() == ObjectKind.SEMAPHORE ? (int) weight : 1;
    }
}
