package dev.baton.core.async;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps a blocked thread awake for an answer that is about to come. With a server on the same machine, putting a thread
 * to sleep and waking it takes a third of a call's time.
 *
 * <p>That costs a core which would be idle, so it is done only by the one thread of the process that is blocked, and only
 * if the last such wait was brief. Across a network none is, and no thread stays awake.
 */
final class BriefWaits {
    private static final long BRIEF = MICROSECONDS.toNanos(100);
    private static final boolean HAS_SPARE_CORE = Runtime.getRuntime().availableProcessors() > 1;

    /** What {@link #begin} returns for a wait that says nothing of how soon the server answers. */
    private static final long NOT_TIMED = Long.MIN_VALUE;

    private static final AtomicInteger BLOCKED = new AtomicInteger();
    private static volatile boolean lastWasBrief;

    private BriefWaits() {}

    /** Is called before a thread blocks for this answer. Returns what {@link #end} takes afterwards. */
    static long begin(Future<?> answer) {
        if (BLOCKED.getAndIncrement() > 0 || !HAS_SPARE_CORE || answer.isDone()) {
            return NOT_TIMED;
        }
        long began = System.nanoTime();
        while (lastWasBrief && !answer.isDone() && BLOCKED.get() == 1 && System.nanoTime() - began < BRIEF) {
            yieldCore();
        }
        return began;
    }

    static void end(long began) {
        BLOCKED.decrementAndGet();
        if (began != NOT_TIMED) {
            lastWasBrief = System.nanoTime() - began < BRIEF;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the thread that brings the answer may need this core
    static void yieldCore() {
        Thread.yield();
    }
}
