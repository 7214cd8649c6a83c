package dev.baton.core.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.Registration;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.ScheduleStore;
import dev.baton.core.store.ScheduleStore.Declarer;
import dev.baton.core.store.ScheduleStore.Reading;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance's part in a recurring message. The server stores the next tick, and sends the message for whichever
 * instance first moves it on. Each round declares the definition again, which reads that tick and the server's time. If the
 * definition is current, it asks the schedule what follows, offers that, and sleeps until then. Times are milliseconds.
 */
final class Recurrence implements Registration {
    private static final Logger LOG = LoggerFactory.getLogger(Recurrence.class);

    /** The server forgets a declarer after three times as long. */
    private static final long LONGEST_SLEEP = 30_000;

    /** A superseded definition looks more often, to take over soon if the later one is withdrawn. */
    private static final long STANDBY_SLEEP = 5000;

    private static final long RETRY_PAUSE = 1000;
    private static final long SHORTEST_SLEEP = 1;

    /** Completes once it is closed, and none of its calls is under way. */
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    final Declarer declarer;

    private final OpenQueue queue;
    private final ScheduleStore store;
    private final Callbacks callbacks;
    private final Timers timers;
    private final Lifecycle lifecycle;
    private final Definition definition;

    private volatile long rank = ScheduleStore.NO_RANK;
    private volatile boolean warned;
    private volatile boolean superseded;
    private volatile boolean closed;

    /** It is there only between two rounds. Whoever takes it away decides what comes next. */
    private Timers.@Nullable Timer sleep;

    Recurrence(QueueOperations<?> operations, Lifecycle lifecycle, Definition definition, Declarer declarer) {
        queue = operations.queue();
        store = queue.store().schedules();
        callbacks = operations.returns().callbacks();
        timers = operations.timing().timers();
        this.lifecycle = lifecycle;
        this.definition = definition;
        this.declarer = declarer;
    }

    void start() {
        round();
    }

    @Override
    public void close() {
        closed = true;
        if (endSleep()) {
            leave();
        }
    }

    private void round() {
        if (closed) {
            leave();
            return;
        }
        long began = timers.now();
        Futures.when(
                store.declare(declarer, rank).thenComposeAsync(this::act, callbacks::run),
                millis -> {
                    warned = false;
                    // Counted from before the reading, it ends a little early, and the next round sleeps for the rest.
                    sleepUntil(Math.max(began + MILLISECONDS.toNanos(millis), in(SHORTEST_SLEEP)));
                },
                failure -> {
                    if (!warned && !lifecycle.isClosing()) {
                        warned = true;
                        SafeLog.warn(LOG, "The " + this + " failed, and goes on trying", failure);
                    }
                    sleepUntil(in(RETRY_PAUSE));
                });
    }

    /** Its answer is how long after the reading the next round is due. */
    private CompletableFuture<Long> act(Reading reading) {
        rank = reading.rank();
        return switch (reading.standing()) {
            case CURRENT -> {
                superseded = false;
                yield offer(reading);
            }
            case SUPERSEDED -> {
                if (!superseded) {
                    superseded = true;
                    LOG.warn(
                            "The {} has other ticks or another message on an instance that declared it later. This one"
                                    + " sends nothing for as long as that runs",
                            this);
                }
                yield completedFuture(STANDBY_SLEEP);
            }
            case REMOVED -> {
                LOG.info("The {} has been removed", this);
                close();
                yield completedFuture(SHORTEST_SLEEP);
            }
        };
    }

    private CompletableFuture<Long> offer(Reading reading) {
        OptionalLong following = definition.following(reading);
        long untilNext = Math.min(following.orElse(Long.MAX_VALUE) - reading.now(), LONGEST_SLEEP);
        if (closed || following.equals(reading.nextTick())) {
            return completedFuture(untilNext);
        }
        return store.advance(declarer, reading, following, definition.owed(reading), definition.message())
                .thenApply(stored -> stored ? untilNext : SHORTEST_SLEEP);
    }

    private long in(long millis) {
        return timers.now() + MILLISECONDS.toNanos(millis);
    }

    private void sleepUntil(long time) {
        synchronized (this) {
            if (!closed) {
                sleep = timers.at(time, () -> {
                    if (endSleep()) {
                        round();
                    }
                });
                return;
            }
        }
        leave();
    }

    /** Returns whether it was asleep. */
    private synchronized boolean endSleep() {
        Timers.Timer timer = sleep;
        sleep = null;
        if (timer != null) {
            timer.cancel();
        }
        return timer != null;
    }

    private void leave() {
        Futures.when(store.leave(declarer), () -> ended.complete(true));
    }

    @Override
    public String toString() {
        return "schedule \"" + definition.name() + "\" of " + queue;
    }
}
