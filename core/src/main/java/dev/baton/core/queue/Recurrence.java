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
import java.util.function.Supplier;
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

    private boolean closed;
    private Timers.@Nullable Timer sleep;

    /** Completes when its latest call has ended, or before the first, when it may start. */
    private CompletableFuture<?> lastCall = completedFuture(true);

    Recurrence(QueueOperations<?> operations, Lifecycle lifecycle, Definition definition, Declarer declarer) {
        queue = operations.queue();
        store = queue.store().schedules();
        callbacks = operations.returns().callbacks();
        timers = operations.timing().timers();
        this.lifecycle = lifecycle;
        this.definition = definition;
        this.declarer = declarer;
    }

    /** Starts once the registrations that it replaces have ended. */
    void startAfter(CompletableFuture<?> replacedEnd) {
        synchronized (this) {
            lastCall = replacedEnd;
        }
        Futures.when(replacedEnd, this::round);
    }

    /**
     * Leaves right after the call that is under way. It does not wait for the rest of the round, which runs on the
     * application's executor: a client that is closing would be gone by then.
     */
    @Override
    public void close() {
        CompletableFuture<?> last;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            last = lastCall;
            if (sleep != null) {
                sleep.cancel();
            }
        }
        Futures.when(last, () -> Futures.when(store.leave(declarer), () -> ended.complete(true)));
    }

    /** Makes a call, unless it is closed. Then the future never completes, which ends the rounds. */
    private <R> CompletableFuture<R> unlessClosed(Supplier<CompletableFuture<R>> call) {
        CompletableFuture<R> answer = new CompletableFuture<>();
        synchronized (this) {
            if (closed) {
                return answer;
            }
            lastCall = answer;
        }
        Futures.when(call.get(), answer::complete, answer::completeExceptionally);
        return answer;
    }

    private void round() {
        long began = timers.now();
        Futures.when(
                unlessClosed(() -> store.declare(declarer, rank)).thenComposeAsync(this::act, callbacks::run),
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
        if (following.equals(reading.nextTick())) {
            return completedFuture(untilNext);
        }
        OptionalLong owed = definition.owed(reading);
        return unlessClosed(() -> store.advance(declarer, reading, following, owed, definition.message()))
                .thenApply(stored -> stored ? untilNext : SHORTEST_SLEEP);
    }

    private long in(long millis) {
        return timers.now() + MILLISECONDS.toNanos(millis);
    }

    private synchronized void sleepUntil(long time) {
        if (!closed) {
            sleep = timers.at(time, this::round);
        }
    }

    @Override
    public String toString() {
        return "schedule \"" + definition.name() + "\" of " + queue;
    }
}
