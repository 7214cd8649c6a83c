package dev.baton.console.operator.queue;

import com.google.common.base.Stopwatch;
import java.time.Duration;

/** How long a walk through a long list may go on. */
public final class TimeLimit {
    /** For a walk that goes on to the end. */
    public static final Duration NONE = Duration.ofSeconds(Long.MAX_VALUE);

    /** What a page of the console may spend on one search. */
    static final Duration FOR_A_PAGE = Duration.ofMillis(600);

    private final Stopwatch watch = Stopwatch.createStarted();
    private final Duration length;

    TimeLimit(Duration length) {
        this.length = length;
    }

    boolean isOver() {
        return watch.elapsed().compareTo(length) >= 0;
    }
}
