package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.baton.core.store.EncodedMessage;
import dev.baton.core.store.QueueStore;
import dev.baton.core.store.ScheduleStore;
import dev.baton.queue.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

/**
 * A recurring message as an application declares it, and what follows from its schedule. It does no I/O, but it calls
 * that schedule, which is the application's code. Times are milliseconds.
 */
record Definition(String name, Schedule schedule, EncodedMessage message) {
    /** How late a tick may be sent by a schedule that skips missed ones. */
    private static final Duration MISSED_AFTER = Duration.ofMinutes(1);

    /** A schedule that counts up from its own start answers at once for a time in the past. */
    private static final Instant FIRST_SAMPLE = Instant.parse("2024-01-01T00:00:00Z");

    /** So the samples fall all over a year, a week and a day. */
    private static final Duration BETWEEN_SAMPLES = Duration.parse("P5DT17H11M13S");

    private static final int SPREAD_SAMPLES = 64;
    private static final int CONSECUTIVE_SAMPLES = 32;
    private static final int FINGERPRINT_LENGTH = 32;

    /** Refuses a schedule such as "a minute from now", whose next tick moves away each time that it is asked for. */
    void requireFixedTicks(long time) {
        OptionalLong tick = tickAfter(time);
        checkArgument(
                tick.orElse(time) <= time + 1 || tick.equals(tickAfter(time + 1)),
                "The ticks of the schedule \"%s\" must be fixed instants, such as those of Schedule.fixedRate, and not count from the time given",
                name);
    }

    /**
     * Returns a hash that is the same on every instance, whenever it asks. To change how it is made is to have the next
     * deploy supersede every schedule.
     */
    String fingerprint() {
        Hasher hash = Hashing.sha256().newHasher();
        for (String text : new String[] {name, schedule.description().orElse(""), message.settings()}) {
            hash.putInt(text.length()).putString(text, UTF_8);
        }
        hash.putBoolean(schedule.skipsMissedTicks());
        long tick = 0;
        for (int i = 0; i < SPREAD_SAMPLES; i++) {
            tick = sampleAfter(
                    FIRST_SAMPLE.plus(BETWEEN_SAMPLES.multipliedBy(i)).toEpochMilli());
            hash.putLong(tick);
        }
        for (int i = 0; i < CONSECUTIVE_SAMPLES; i++) {
            tick = sampleAfter(tick);
            hash.putLong(tick);
        }
        return hash.putBytes(message.body().duplicate()).hash().toString().substring(0, FINGERPRINT_LENGTH);
    }

    /** Returns the first tick after the time of a reading. */
    OptionalLong following(ScheduleStore.Reading reading) {
        OptionalLong tick = tickAfter(reading.now());
        checkState(tick.orElse(Long.MAX_VALUE) > reading.now(), "The schedule gave a tick that is not after the time");
        return tick;
    }

    /** Returns the first tick that needs a message now. The stored tick may be none of this schedule's, but an older one's. */
    OptionalLong owed(ScheduleStore.Reading reading) {
        long from = reading.nextTick().orElse(Long.MAX_VALUE);
        if (schedule.skipsMissedTicks()) {
            from = Math.max(from, Math.max(reading.attendedSince(), reading.now() - MISSED_AFTER.toMillis()));
        }
        OptionalLong tick = from <= reading.now() ? tickAfter(from - 1) : OptionalLong.empty();
        return tick.orElse(Long.MAX_VALUE) <= reading.now() ? tick : OptionalLong.empty();
    }

    /** A schedule that has no answer for a time, such as one before it began, is not at fault for that. */
    private long sampleAfter(long time) {
        try {
            return tickAfter(time).orElse(time);
        } catch (RuntimeException e) {
            return time;
        }
    }

    private OptionalLong tickAfter(long time) {
        return schedule.next(Instant.ofEpochMilli(time)).stream()
                .mapToLong(QueueStore::dueMillis)
                .findFirst();
    }
}
