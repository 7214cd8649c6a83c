package dev.baton.console.operator.queue;

import dev.baton.queue.QueuedMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A queue's dead letters by cause, the most common first.
 *
 * @param dead how many there were
 * @param lookedAt how many of them were read. If that is not all, the shares are estimates, and a rare cause may be missing
 * @param readAt when they were counted, on the server's clock. None that died later was looked at
 */
public record Causes(List<Share> shares, long dead, long lookedAt, boolean isExact, Instant readAt) {
    /** The dead letters of one cause. The times and the example are of those that were looked at. */
    public record Share(Cause cause, long count, Instant firstDiedAt, Instant lastDiedAt, String exampleId) {
        private Share plus(Share other) {
            Share earlier = other.firstDiedAt.isBefore(firstDiedAt) ? other : this;
            Share later = other.lastDiedAt.isAfter(lastDiedAt) ? other : this;
            return new Share(cause, count + other.count, earlier.firstDiedAt, later.lastDiedAt, later.exampleId);
        }

        private Share times(double factor) {
            return new Share(cause, Math.round(count * factor), firstDiedAt, lastDiedAt, exampleId);
        }
    }

    /** Counts dead letters as they are read, and keeps none of their payloads. */
    static final class Counter {
        private final Map<Cause, Share> shares = new HashMap<>();
        private final Instant readAt;
        private long lookedAt;

        Counter(Instant readAt) {
            this.readAt = readAt;
        }

        void add(QueuedMessage<?> dead) {
            dead.diedAt().filter(time -> !time.isAfter(readAt)).ifPresent(time -> {
                Cause cause = Cause.of(dead);
                shares.merge(cause, new Share(cause, 1, time, time, dead.id()), Share::plus);
                lookedAt++;
            });
        }

        Causes asAll() {
            return new Causes(sorted(1), lookedAt, lookedAt, true, readAt);
        }

        Causes asSampleOf(long dead) {
            return new Causes(sorted((double) dead / Math.max(1, lookedAt)), dead, lookedAt, false, readAt);
        }

        private List<Share> sorted(double factor) {
            List<Share> all = new ArrayList<>(shares.values());
            all.sort(Comparator.comparingLong(Share::count).reversed().thenComparing(Share::firstDiedAt));
            return all.stream().map(share -> share.times(factor)).toList();
        }
    }
}
