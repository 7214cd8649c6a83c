package dev.baton.core.queue;

import com.google.common.collect.Comparators;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.store.ObjectName;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client on the list of live workers of each queue that it works on. It has calls of its own, so claims and
 * settlements pay nothing for the list.
 */
final class Heartbeats {
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(10);

    /** A client with very many queues makes about 100 of these calls a second. */
    private static final Duration INTERVAL_FOR_EACH_QUEUE = Duration.ofMillis(10);

    private static final int INTERVALS_LISTED = 3;
    private static final int RETRIES_IN_AN_INTERVAL = 5;

    private final Timing timing;
    private final Map<ObjectName, Heartbeat> byQueue = new HashMap<>();

    /** One queue's calls. They go one after the other, so that the last to be made is the last to run. */
    private static final class Heartbeat {
        final OpenQueue queue;
        final long startedAt;
        long concurrency;
        boolean isCalling;
        Timers.@Nullable Timer next;

        Heartbeat(OpenQueue queue, long startedAt) {
            this.queue = queue;
            this.startedAt = startedAt;
        }
    }

    Heartbeats(Timing timing) {
        this.timing = timing;
    }

    /** Adds a worker's concurrency to that of its queue, or takes it away if it is negative. */
    void change(OpenQueue queue, int concurrency) {
        Heartbeat heartbeat;
        synchronized (this) {
            heartbeat = byQueue.computeIfAbsent(queue.name(), name -> new Heartbeat(queue, timing.now()));
            heartbeat.concurrency += concurrency;
        }
        beat(heartbeat);
    }

    private void beat(Heartbeat heartbeat) {
        long concurrency;
        Duration interval;
        synchronized (this) {
            if (heartbeat.isCalling) {
                return;
            }
            heartbeat.isCalling = true;
            if (heartbeat.next != null) {
                heartbeat.next.cancel();
            }
            concurrency = heartbeat.concurrency;
            interval = Comparators.max(SHORTEST_INTERVAL, INTERVAL_FOR_EACH_QUEUE.multipliedBy(byQueue.size()));
        }
        long calledAt = timing.now();
        Futures.when(
                heartbeat
                        .queue
                        .store()
                        .workers()
                        .beat(
                                concurrency,
                                interval.multipliedBy(INTERVALS_LISTED),
                                Duration.ofNanos(calledAt - heartbeat.startedAt),
                                timing.environment().processName()),
                answer -> ended(heartbeat, concurrency, calledAt + interval.toNanos()),
                failure -> ended(heartbeat, concurrency, timing.now() + interval.toNanos() / RETRIES_IN_AN_INTERVAL));
    }

    private void ended(Heartbeat heartbeat, long concurrencySent, long nextAt) {
        synchronized (this) {
            if (heartbeat.concurrency == 0 && concurrencySent == 0) {
                // It still counts as calling, so a timer that has already fired does nothing.
                byQueue.remove(heartbeat.queue.name());
                return;
            }
            heartbeat.isCalling = false;
            if (heartbeat.concurrency == concurrencySent) {
                heartbeat.next = timing.timers().at(nextAt, () -> beat(heartbeat));
                return;
            }
        }
        beat(heartbeat);
    }
}
