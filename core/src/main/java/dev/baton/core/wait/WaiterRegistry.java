package dev.baton.core.wait;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.primitives.Longs;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A client's waiters, by the object that they wait for, and the poll that stands behind their hints. An object is
 * polled about once a second, or less often where the client would pass 500 polls a second. A poll that is known to
 * find something, such as a message that falls due, is made on time whatever their number.
 *
 * <p>While hints do not arrive, polls are all that moves a line. An object is then polled after a quarter of the time
 * since one of its waiters came or went, within the same budget. So a busy one is served quickly, and a long wait costs
 * no more than with hints.
 *
 * @param <K> what names an object
 * @param <W> the waiters' type
 */
public final class WaiterRegistry<K, W> {
    private static final long INTERVAL = SECONDS.toNanos(1);
    private static final long SPACING = MICROSECONDS.toNanos(2_500);

    /** The regular polls leave capacity for 50 a second that are made ahead of their turn. */
    private static final long EARLY_SPACING = MILLISECONDS.toNanos(20);

    private static final long LEAST_INTERVAL_WITHOUT_HINTS = MILLISECONDS.toNanos(10);

    private final Timing timing;
    private final Timers timers;
    private final AtomicInteger awaitedObjects;
    private final BooleanSupplier hintsArrive;
    private final Consumer<K> poll;
    private final Map<K, Group<W>> groups = new HashMap<>();

    /** Each early poll moves this on, and none is made while it is more than a second ahead. */
    private long earlyPollsPaidUntil;

    /** The waiters for one object, and its next polls. */
    private static final class Group<W> {
        final Set<W> waiters = new LinkedHashSet<>();
        Timers.@Nullable Timer timer;

        /** A poll ahead of the object's turn, which is made only if the budget then allows it. */
        Timers.@Nullable Timer early;

        /** When a waiter last came or went. */
        long changedAt;
    }

    WaiterRegistry(Timing timing, AtomicInteger awaitedObjects, BooleanSupplier hintsArrive, Consumer<K> poll) {
        this.hintsArrive = hintsArrive;
        this.timing = timing;
        timers = timing.timers();
        this.awaitedObjects = awaitedObjects;
        this.poll = poll;
    }

    public synchronized void enter(K object, W waiter) {
        Group<W> group = groups.get(object);
        if (group == null) {
            group = new Group<>();
            groups.put(object, group);
            awaitedObjects.incrementAndGet();
        }
        if (group.waiters.add(waiter)) {
            changed(object, group);
        }
    }

    /** Returns whether the waiter was there. */
    public synchronized boolean leave(K object, W waiter) {
        Group<W> group = groups.get(object);
        if (group == null || !group.waiters.remove(waiter)) {
            return false;
        }
        if (group.waiters.isEmpty()) {
            groups.remove(object);
            awaitedObjects.decrementAndGet();
            cancelPolls(group);
        } else {
            changed(object, group);
        }
        return true;
    }

    private void changed(K object, Group<W> group) {
        group.changedAt = timers.now();
        if (group.timer == null || !hintsArrive.getAsBoolean()) {
            schedule(object, group, Long.MAX_VALUE);
        }
    }

    /** Returns some of the waiters that pass a test, in the order that they entered. */
    public synchronized List<W> first(K object, int most, Predicate<W> test) {
        Group<W> group = groups.get(object);
        return group == null
                ? List.of()
                : group.waiters.stream().filter(test).limit(most).toList();
    }

    /** Returns whether any other waiter waits for the object. */
    public synchronized boolean hasOtherThan(K object, W waiter) {
        Group<W> group = groups.get(object);
        return group != null && (group.waiters.size() > 1 || !group.waiters.contains(waiter));
    }

    /** Returns the most nanoseconds between two polls of an object, while the client waits for as many as now. */
    public long interval() {
        return Math.max(INTERVAL, share());
    }

    /** Brings an object's next poll forward, as far as the client's budget allows. */
    public synchronized void pollWithin(K object, long nanos) {
        Group<W> group = groups.get(object);
        if (group == null) {
            return;
        }
        long share = share();
        schedule(object, group, Math.max(nanos, share));
        long soonest = Math.max(nanos, SPACING);
        if (soonest < share) {
            long time = timers.now() + soonest;
            if (isSooner(time, group.early)) {
                cancel(group.early);
                group.early = timers.at(time, () -> earlyTick(object, group, time));
            }
        }
    }

    /** Brings an object's next poll forward whatever the budget, to when there will be something to take. */
    public synchronized void pollWhenDue(K object, long nanos) {
        Group<W> group = groups.get(object);
        if (group != null) {
            schedule(object, group, Math.max(nanos, SPACING));
        }
    }

    /** Returns how far apart one object's polls must be, for all the client's objects to keep to the budget. */
    private long share() {
        return SPACING * awaitedObjects.get();
    }

    private long intervalWithoutHints(Group<W> group) {
        long quiet = timers.now() - group.changedAt;
        return Math.max(share(), Longs.constrainToRange(quiet / 4, LEAST_INTERVAL_WITHOUT_HINTS, INTERVAL));
    }

    private void schedule(K object, Group<W> group, long within) {
        long regular = hintsArrive.getAsBoolean() ? interval() : intervalWithoutHints(group);
        long jittered = regular - timing.randomBelow(regular / 5);
        long time = timers.now() + Math.min(jittered, within);
        if (isSooner(time, group.timer)) {
            cancel(group.timer);
            group.timer = timers.at(time, () -> tick(object, group, time));
        }
    }

    private void tick(K object, Group<W> group, long time) {
        synchronized (this) {
            if (!isSetFor(time, group.timer)) {
                return;
            }
            group.timer = null;
            schedule(object, group, Long.MAX_VALUE);
        }
        poll.accept(object);
    }

    private void earlyTick(K object, Group<W> group, long time) {
        synchronized (this) {
            if (!isSetFor(time, group.early)) {
                return;
            }
            group.early = null;
            long now = timers.now();
            if (earlyPollsPaidUntil > now + INTERVAL) {
                return;
            }
            earlyPollsPaidUntil = Math.max(earlyPollsPaidUntil, now) + EARLY_SPACING;
            cancelPolls(group);
            schedule(object, group, Long.MAX_VALUE);
        }
        poll.accept(object);
    }

    private void cancelPolls(Group<W> group) {
        cancel(group.timer);
        cancel(group.early);
        group.timer = null;
        group.early = null;
    }

    private static boolean isSooner(long time, Timers.@Nullable Timer timer) {
        return timer == null || time < timer.time();
    }

    /** A timer that has been cancelled may still run. */
    private static boolean isSetFor(long time, Timers.@Nullable Timer timer) {
        return timer != null && timer.time() == time;
    }

    private static void cancel(Timers.@Nullable Timer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }
}
