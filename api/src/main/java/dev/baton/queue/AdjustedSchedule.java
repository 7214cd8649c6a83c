package dev.baton.queue;

import java.time.Instant;
import java.util.Optional;

/** Another schedule's ticks, with its own description and its own way with missed ticks. */
record AdjustedSchedule(Schedule ticks, Optional<String> description, boolean skipsMissedTicks) implements Schedule {
    @Override
    public Optional<Instant> next(Instant time) {
        return ticks.next(time);
    }

    @Override
    public String toString() {
        return description.orElseGet(ticks::toString);
    }
}
