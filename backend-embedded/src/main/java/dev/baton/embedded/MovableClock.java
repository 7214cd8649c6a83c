package dev.baton.embedded;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** The time of a server and its clients. It follows real time, and while a test moves it, nothing else does. */
final class MovableClock {
    private long epochMicros = System.currentTimeMillis() * 1000;

    /** What it showed at {@link #realStart}, from when real time counts. */
    private long shown;

    private long realStart = System.nanoTime();
    private boolean stopped;

    synchronized long nanoTime() {
        return shown + (stopped ? 0 : System.nanoTime() - realStart);
    }

    synchronized long micros() {
        return epochMicros + nanoTime() / 1000;
    }

    synchronized long nanosToWholeMillisecond() {
        return Math.floorMod(-(MICROSECONDS.toNanos(epochMicros) + nanoTime()), MILLISECONDS.toNanos(1));
    }

    synchronized void setStopped(boolean stops) {
        shown = nanoTime();
        realStart = System.nanoTime();
        stopped = stops;
    }

    synchronized void move(long nanos) {
        shown += nanos;
    }

    /** Sets the wall clock, while no time passes. */
    synchronized void shift(Duration shift) {
        epochMicros += MICROSECONDS.convert(shift);
    }

    Clock in(ZoneId zone) {
        return new Clock() {
            @Override
            public ZoneId getZone() {
                return zone;
            }

            @Override
            public Clock withZone(ZoneId other) {
                return in(other);
            }

            @Override
            public Instant instant() {
                return Instant.EPOCH.plus(micros(), ChronoUnit.MICROS);
            }
        };
    }
}
