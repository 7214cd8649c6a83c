package dev.baton.queue;

import java.time.Instant;
import java.util.Optional;

/** A recurring message's schedule, as its queue had it at one moment. Its times are on the server's clock. */
public interface ScheduleStatus {
    /** Returns the name that it was declared with. */
    String name();

    /** Returns its {@link Schedule#description}. */
    Optional<String> description();

    /** Returns its {@link Schedule#skipsMissedTicks}. */
    boolean skipsMissedTicks();

    /** Returns the next tick, if it has one. A tick in the past has been missed so far. */
    Optional<Instant> nextTick();

    /** Returns the last tick that sent a message. If that made up for several, it is the first of them. */
    Optional<Instant> lastTick();

    /** Returns whether some instance keeps it going. One that has crashed counts for up to 90 seconds. */
    boolean isRunning();

    /** Returns when an instance that keeps it going was last heard. Each calls at least every 30 seconds. */
    Instant lastHeard();
}
