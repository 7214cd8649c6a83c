package dev.baton.embedded;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Moves a server's clock from one timer of its clients to the next, and lets what each timer starts come to rest. */
final class TimeTravel {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration VERY_NEAR = Duration.ofMillis(4);

    private final MovableClock clock;
    private final RunningCode code;
    private final List<EmbeddedBackend> clients;
    private final ReentrantLock moving = new ReentrantLock();

    TimeTravel(MovableClock clock, RunningCode code, List<EmbeddedBackend> clients) {
        this.clock = clock;
        this.code = code;
        this.clients = clients;
    }

    void advance(Duration time) {
        whileClockIsStopped(time, () -> {
            pass(time.toNanos(), this::comeToRest);
            if (!time.isZero()) {
                makeUpForRounding();
            }
        });
    }

    /** Runs the timers on the way, with no wait for callbacks and handlers. */
    void advanceTimers(Duration time) {
        whileClockIsStopped(time, () -> pass(time.toNanos(), this::runDueTimers));
    }

    void awaitIdle() {
        repeatWhile("A handler has not returned", () -> {
            long before = code.changes();
            comeToRest();
            return code.waitIfHandling() || code.changes() != before;
        });
    }

    private void whileClockIsStopped(Duration time, Runnable move) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("time must not be negative, but is " + time);
        }
        moving.lock();
        clock.setStopped(true);
        try {
            move.run();
        } finally {
            clock.setStopped(false);
            moving.unlock();
            clients.forEach(EmbeddedBackend::clockHasMoved);
        }
    }

    /** {@code runWhatIsDue} returns the nanoseconds until the next timer. */
    private void pass(long nanos, LongSupplier runWhatIsDue) {
        for (long left = nanos; left > 0; ) {
            long step = Math.min(left, runWhatIsDue.getAsLong());
            clock.move(step);
            left -= step;
        }
        var unused = runWhatIsDue.getAsLong();
    }

    /**
     * A test that delays a message by a minute, and advances by a minute, expects it to have been handled. But the server
     * rounds a due time up to a whole millisecond, and a client keeps its polls a little apart. So the clock goes on to a
     * whole millisecond, and from there to any timer that is very near.
     */
    private void makeUpForRounding() {
        pass(clock.nanosToWholeMillisecond(), this::comeToRest);
        long left = VERY_NEAR.toNanos();
        for (long next = comeToRest(); next <= left; next = comeToRest()) {
            clock.move(next);
            left -= next;
        }
    }

    /** Timers start code, and code sets timers. So it is rest only once a whole round has seen nothing happen. */
    private long comeToRest() {
        repeatWhile("Callbacks or handlers keep starting others while no time passes", () -> {
            long before = code.changes();
            boolean wasBusy = code.waitIfBusy();
            runDueTimers();
            return wasBusy || code.waitIfBusy() || code.changes() != before;
        });
        return runEachClientsTimers();
    }

    /** One client's timer can set another's, so it takes two rounds to tell when the next is. */
    private long runDueTimers() {
        runEachClientsTimers();
        return runEachClientsTimers();
    }

    private long runEachClientsTimers() {
        return clients.stream().mapToLong(EmbeddedBackend::runDueTimers).min().orElse(Long.MAX_VALUE);
    }

    private void repeatWhile(String trouble, BooleanSupplier round) {
        long start = System.nanoTime();
        while (round.getAsBoolean()) {
            if (System.nanoTime() - start > LONGEST_WAIT.toNanos()) {
                throw new IllegalStateException(
                        trouble + ", after " + LONGEST_WAIT.toSeconds() + " s of real time", code.whereabouts());
            }
        }
    }
}
