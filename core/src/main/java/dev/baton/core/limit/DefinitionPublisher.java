package dev.baton.core.limit;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.cache.CacheBuilder;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.common.OutageCauses;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.internal.Checks;
import dev.baton.limit.Cost;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the server which limits this client's limiters have, so that an operator need not. Requests never depend on it.
 *
 * <p>A definition is published when it is first used, for long enough to outlast whatever is charged in the next minute.
 * The first use after that minute publishes it again. So a request only compares two times, an idle client makes no call,
 * and a handle that only looks publishes nothing. The calls are made on the timers' thread, at a bounded rate.
 */
final class DefinitionPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(DefinitionPublisher.class);

    /** The most that are remembered, and the most that wait to be published. */
    private static final int MOST_DEFINITIONS = 10_000;

    private static final int MOST_PUBLISHED_WHILE_CLOSING = 100;
    private static final long TIME_BETWEEN_CALLS = MILLISECONDS.toNanos(25);
    private static final long SHORTEST_INTERVAL = MINUTES.toNanos(1);
    private static final long RETRY_AFTER = SECONDS.toNanos(2);

    private final Timing timing;
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicBoolean hasWarned = new AtomicBoolean();

    /** Equal handles share a definition, since an application may make one for each request. */
    private final Map<LimitSet, Definition> known = CacheBuilder.newBuilder()
            .maximumSize(MOST_DEFINITIONS)
            .<LimitSet, Definition>build()
            .asMap();

    private final Deque<Definition> waiting = new ArrayDeque<>();
    private long nextCallAt;
    private boolean isPublishing;
    private boolean isClosing;

    /** One limiter's name and limits. Its times are the client's nanoseconds, and change under the publisher's monitor. */
    final class Definition {
        private final LimiterStore store;
        private final long number = numbers.incrementAndGet();
        private volatile long dueAt;
        private long usedAt;
        private long neededUntil;
        private boolean isWaiting;

        private Definition(LimiterStore store) {
            this.store = store;
        }

        /** Notes a request, which may store usage. */
        void noteUse() {
            long now = timing.now();
            if (now >= dueAt) {
                renew(this, now, 0);
            }
        }

        /** Notes a settlement, whose debt a bucket may remember for longer than any other charge. */
        void noteSettlement(Cost actual) {
            noteUse();
            for (Limit limit : store.limits().limits()) {
                long permits = actual.amountFor(limit);
                if (limit.algorithm() == Limit.Algorithm.TOKEN_BUCKET && permits > limit.capacity()) {
                    double toRepay = (double) limit.period().toNanos() * permits / Math.max(1, limit.amount());
                    renew(this, timing.now(), Math.min((long) toRepay, Checks.LONGEST.toNanos()));
                }
            }
        }

        /** Returns for how long a charge may be remembered. A debt of up to a bucket's size doubles that. */
        private long memory() {
            return store.limits().limits().stream()
                    .mapToLong(limit -> MILLISECONDS.toNanos(LimitSet.memoryMillis(limit))
                            * (limit.algorithm() == Limit.Algorithm.TOKEN_BUCKET ? 2 : 1))
                    .max()
                    .orElse(0);
        }
    }

    DefinitionPublisher(Timing timing, PrimaryStatus primaries) {
        this.timing = timing;
        primaries.onChange(change -> {
            if (change.putsWritesInDoubt() && !known.isEmpty()) {
                timing.realTime().execute(this::publishAllAgain);
            }
        });
    }

    Definition definitionOf(LimiterStore store) {
        Definition definition = known.get(store.limits());
        return definition != null ? definition : known.computeIfAbsent(store.limits(), limits -> new Definition(store));
    }

    /** Publishes what is waiting without a pause, so that a short-lived process leaves its definitions too. */
    synchronized void hurry() {
        isClosing = true;
        while (waiting.size() > MOST_PUBLISHED_WHILE_CLOSING) {
            waiting.removeLast();
        }
    }

    synchronized boolean isPublishing() {
        return isPublishing;
    }

    private synchronized void renew(Definition definition, long now, long debt) {
        long lastUsageEnds = now + timing.callTimeout().toNanos() + definition.memory() + debt;
        if (now >= definition.dueAt || lastUsageEnds > definition.neededUntil) {
            // With very many definitions, their renewals take half of the calls that are allowed.
            long interval = Math.max(SHORTEST_INTERVAL, 2 * TIME_BETWEEN_CALLS * known.size());
            definition.usedAt = now;
            definition.dueAt = now + interval;
            definition.neededUntil = Math.max(definition.neededUntil, lastUsageEnds + interval);
            enqueue(definition);
        }
    }

    /** Idle definitions too, since on a Cluster their subjects' usage may have survived on other primaries. */
    private synchronized void publishAllAgain() {
        long now = timing.now();
        known.values().stream()
                .filter(definition -> definition.neededUntil > now)
                .sorted(comparingLong(definition -> definition.number))
                .forEach(this::enqueue);
    }

    private synchronized void enqueue(Definition definition) {
        if (!definition.isWaiting && !isClosing && waiting.size() < MOST_DEFINITIONS) {
            definition.isWaiting = true;
            waiting.add(definition);
            if (!isPublishing) {
                scheduleNext();
            }
        }
    }

    private synchronized void scheduleNext() {
        isPublishing = !waiting.isEmpty();
        if (isPublishing) {
            timing.realTime().at(Math.max(timing.realTime().now(), isClosing ? 0 : nextCallAt), this::publishNext);
        }
    }

    private void publishNext() {
        Definition definition;
        Duration lifetime;
        Duration sinceUse;
        synchronized (this) {
            definition = waiting.remove();
            definition.isWaiting = false;
            long now = timing.now();
            lifetime = Duration.ofNanos(definition.neededUntil - now);
            sinceUse = Duration.ofNanos(now - definition.usedAt);
            nextCallAt = timing.realTime().now() + TIME_BETWEEN_CALLS;
        }
        try {
            if (lifetime.toMillis() > 0) {
                Futures.when(
                        definition.store.publish(lifetime, sinceUse),
                        published -> {},
                        failure -> failed(definition, failure));
            }
        } finally {
            scheduleNext();
        }
    }

    /** An outage passes by itself. After a refusal, as by an ACL or for full memory, the next renewal is soon enough. */
    private void failed(Definition definition, Throwable failure) {
        if (!OutageCauses.needsMending(failure)) {
            timing.realTime().after(RETRY_AFTER, () -> enqueue(definition));
        } else if (!hasWarned.getAndSet(true)) {
            warn(definition, failure);
        }
    }

    private static void warn(Definition definition, Throwable failure) {
        LOG.warn(
                "The limits of {} could not be published, so operators' tools may not show them. Requests are not"
                        + " affected, and this is logged once: {}",
                definition.store.limits().limiter(),
                failure.getMessage());
    }
}
