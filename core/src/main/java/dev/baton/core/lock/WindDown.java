package dev.baton.core.lock;

import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The time between the end of a lease in this process and its release on the server.
 *
 * <p>A holder that is told of the end needs time to stop, and the next must not start meanwhile. So the release waits
 * for the holder's work, though not for work that is stuck.
 */
public final class WindDown {
    static final Duration LONGEST = Duration.ofSeconds(10);
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(250);

    /** Completes once the wait is over and the release is on its way. */
    final CompletableFuture<Boolean> releaseSent = new CompletableFuture<>();

    private final List<HolderWork> unfinished = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private volatile boolean begun;

    /** Has the release wait for this work too. */
    public void waitFor(HolderWork work) {
        unfinished.add(work);
        work.finished.thenRun(() -> {
            unfinished.remove(work);
            stopIfFinished();
        });
    }

    /** Its answer is whether the holder stopped in time. It is there at once if nothing was left to wait for. */
    public CompletableFuture<Boolean> begin(Timers timers) {
        begun = true;
        stopIfFinished();
        if (!stopped.isDone()) {
            Futures.when(stopped, timers.after(LONGEST.toNanos(), () -> stopped.complete(false))::cancel);
        }
        return stopped;
    }

    /** Stops waiting for work that can never finish, now and from time to time. It is for a client that is closing. */
    public void skipDeadWork(Timers timers) {
        unfinished.stream().filter(HolderWork::canNeverFinish).forEach(HolderWork::finish);
        if (!stopped.isDone()) {
            Futures.when(stopped, timers.after(BETWEEN_CHECKS.toNanos(), () -> skipDeadWork(timers))::cancel);
        }
    }

    private void stopIfFinished() {
        if (begun && unfinished.isEmpty()) {
            stopped.complete(true);
        }
    }
}
