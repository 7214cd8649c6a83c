package dev.baton.core.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Lists;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.LimiterStore.Ruling;
import dev.baton.limit.Decision;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One client's waiters for one subject, in their order of arrival.
 *
 * <p>The line makes one call at a time, for its first waiters together. The server grants those whose turn it is, denies
 * those that it cannot serve in time, and lists the rest, so that other clients leave permits for them. It says when the
 * first of the rest can be served, and the line sleeps until then. So the call that grants one waiter also finds out the
 * time of the next, and a grant costs about one call.
 *
 * <p>Nothing is charged ahead of its time. So a waiter that gives up owes nothing, and a block stops those who were
 * waiting already.
 *
 * <p>A waiter needs no timer of its own, since the line never sleeps past the end of anyone's wait.
 */
final class WaitingLine {
    private static final int MOST_IN_A_CALL = 32;

    /** How long a new waiter may stay unknown to the server, in the hope of sharing a call that is needed anyway. */
    private static final long LONGEST_UNLISTED = MILLISECONDS.toNanos(500);

    private final UsageMoves usage;
    private final String subject;
    private final String id;
    private final Timing timing;
    private final Runnable onEnd;

    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private final NavigableSet<Waiter> byEndOfWait = new TreeSet<>(
            Comparator.<Waiter>comparingLong(waiter -> waiter.waitEnds).thenComparingLong(waiter -> waiter.number));

    private long arrivals;
    private boolean isAsking;
    private boolean hasEnded;

    /** Whether the call under way is out of date: a listed waiter has left, or permits have come back. */
    private boolean mustAskAgain;

    /** Wakes the line, if it sleeps. */
    private Timers.@Nullable Timer alarm;

    /** {@code onEnd} is run under this line's monitor, once it takes no more waiters. */
    WaitingLine(UsageMoves usage, String subject, String id, Timing timing, Runnable onEnd) {
        this.usage = usage;
        this.subject = subject;
        this.id = id;
        this.timing = timing;
        this.onEnd = onEnd;
    }

    /** Returns false if this line has ended, so that the waiter needs a new one. */
    boolean join(Waiter waiter) {
        boolean asksNow;
        synchronized (this) {
            if (hasEnded) {
                return false;
            }
            waiter.number = arrivals++;
            waiters.add(waiter);
            byEndOfWait.add(waiter);
            asksNow = !isAsking && (alarm == null || waiter.waitEnds < alarm.time());
            if (alarm != null && !asksNow) {
                sleepUntil(alarm.time());
            }
        }
        Futures.when(waiter.admission, any -> {}, failure -> close(waiter, failure));
        Futures.when(waiter.result, any -> {}, failure -> withdraw(waiter));
        if (asksNow) {
            ask();
        }
        return true;
    }

    /** Asks for the first waiters, now or when the call under way has ended. With none, it clears the server's list. */
    void ask() {
        List<Waiter> asked;
        List<LimiterStore.Waiting> entries;
        synchronized (this) {
            mustAskAgain = isAsking;
            if (isAsking || hasEnded) {
                return;
            }
            isAsking = true;
            cancelAlarm();
            long now = timing.now();
            asked = waiters.stream().limit(MOST_IN_A_CALL).toList();
            asked.forEach(waiter -> waiter.isAsking = true);
            entries = List.copyOf(Lists.transform(asked, waiter -> waiter.asOf(now)));
        }
        Deadline deadline = asked.stream()
                .map(waiter -> waiter.deadline)
                .min(Comparator.comparingLong(Deadline::nanos))
                .orElse(Deadline.NONE);
        Futures.when(
                usage.waitInLine(subject, id, entries, deadline),
                rulings -> answered(asked, rulings).forEach(Runnable::run),
                failure -> failed(asked, failure).forEach(Runnable::run));
    }

    /** Returns what is to be done outside the monitor. */
    private synchronized List<Runnable> answered(List<Waiter> asked, List<Ruling> rulings) {
        List<Runnable> effects = new ArrayList<>();
        Decision firstDenial = null;
        for (int i = 0; i < asked.size(); i++) {
            Waiter waiter = asked.get(i);
            Ruling ruling = rulings.get(i);
            Throwable closed = waiter.closed;
            waiter.isAsking = false;
            waiter.arrival = ruling.arrival();
            if (ruling.arrival() == LimiterStore.NOT_IN_LINE) {
                remove(waiter);
                effects.add(() -> waiter.answer(ruling));
            } else if (closed != null) {
                remove(waiter);
                effects.add(() -> waiter.fail(closed));
            } else if (waiter.result.isDone()) {
                remove(waiter);
            } else if (firstDenial == null) {
                firstDenial = ruling.decision();
            }
        }
        long now = timing.now();
        long due = firstDenial == null ? now : now + firstDenial.retryAfter().toNanos();
        if (firstDenial != null && !mustAskAgain) {
            Ruling tooLate = Ruling.of(firstDenial);
            removeThoseEndingBefore(due).forEach(waiter -> effects.add(() -> waiter.answer(tooLate)));
        }
        goOn(due > now && !mustAskAgain, due, effects);
        return effects;
    }

    /** The server may still list the waiters that fail. That lapses a second after they were due. */
    private synchronized List<Runnable> failed(List<Waiter> asked, Throwable failure) {
        List<Runnable> effects = new ArrayList<>();
        for (Waiter waiter : asked) {
            remove(waiter);
            effects.add(() -> waiter.fail(failure));
        }
        if (failure instanceof UnavailableException || failure instanceof OutcomeUnknownException) {
            // These have too little of their call timeout left for a call of their own.
            for (Waiter waiter : removeThoseEndingBefore(timing.now())) {
                effects.add(() -> waiter.fail(new UnavailableException(
                        "A wait for " + usage.limits().limiter() + " did not happen: the call ahead of it failed",
                        failure.getCause())));
            }
        }
        mustAskAgain = false;
        goOn(false, timing.now(), effects);
        return effects;
    }

    /** After a call, sleeps until {@code due}, asks again, or ends the line. */
    private void goOn(boolean maySleep, long due, List<Runnable> effects) {
        isAsking = false;
        if (maySleep && !waiters.isEmpty()) {
            sleepUntil(due);
        } else if (mustAskAgain || !waiters.isEmpty()) {
            // With a backend that answers at once, each call on this thread would make its stack deeper.
            effects.add(() -> timing.realTime().execute(this::askUnlessAsking));
        } else {
            hasEnded = true;
            onEnd.run();
        }
    }

    private void askUnlessAsking() {
        synchronized (this) {
            if (isAsking) {
                return;
            }
        }
        ask();
    }

    /** Wakes sooner if that is needed to tell the server of a new waiter. */
    private void sleepUntil(long due) {
        boolean hasUnlisted =
                waiters.stream().limit(MOST_IN_A_CALL).anyMatch(waiter -> waiter.arrival == LimiterStore.NOT_IN_LINE);
        cancelAlarm();
        alarm = timing.timers()
                .at(hasUnlisted ? Math.min(due, timing.now() + LONGEST_UNLISTED) : due, this::askUnlessAsking);
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    /** Takes out a waiter whose caller has given up, so that those behind it move up. */
    private void withdraw(Waiter waiter) {
        waiter.admission.complete(true);
        boolean asksNow;
        synchronized (this) {
            asksNow = !waiter.isAsking
                    && remove(waiter)
                    && (waiter.arrival != LimiterStore.NOT_IN_LINE || waiters.isEmpty());
        }
        if (asksNow) {
            ask();
        }
    }

    /** A call that is under way may charge the waiter, so that is left to decide. */
    private void close(Waiter waiter, Throwable closed) {
        boolean wasLast;
        synchronized (this) {
            if (waiter.isAsking) {
                waiter.closed = closed;
                return;
            }
            wasLast = remove(waiter) && waiters.isEmpty();
        }
        waiter.fail(closed);
        if (wasLast) {
            ask();
        }
    }

    private List<Waiter> removeThoseEndingBefore(long time) {
        List<Waiter> ending =
                byEndOfWait.stream().takeWhile(waiter -> waiter.waitEnds < time).toList();
        ending.forEach(this::remove);
        return ending;
    }

    /** Returns whether it was in line. */
    private boolean remove(Waiter waiter) {
        byEndOfWait.remove(waiter);
        boolean wasInLine = waiters.remove(waiter);
        mustAskAgain |= wasInLine && waiter.arrival != LimiterStore.NOT_IN_LINE;
        return wasInLine;
    }
}
