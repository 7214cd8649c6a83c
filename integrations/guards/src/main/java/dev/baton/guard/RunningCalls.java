package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.Durations;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the calls that hold a lock or an idempotency key, so that a shutdown can wait for them. */
public final class RunningCalls {
    private static final Logger LOG = LoggerFactory.getLogger(RunningCalls.class);
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(20);

    private final AtomicInteger count = new AtomicInteger();

    /** Creates one with no calls. */
    public RunningCalls() {}

    /** Returns how many calls have been let in and have not left. */
    public int count() {
        return count.get();
    }

    /** Waits until neither a call nor the framework's other work is running. It logs a warning if it has to give up. */
    public void awaitNone(Duration shutdownTimeout, BooleanSupplier hasOtherWork) {
        long start = System.nanoTime();
        while (count() > 0 || hasOtherWork.getAsBoolean()) {
            if (System.nanoTime() - start >= shutdownTimeout.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                LOG.warn(
                        "Work is still running after baton.shutdown-timeout, which is {}. Its locks stay taken until it"
                                + " or their terms end",
                        Durations.format(shutdownTimeout));
                return;
            }
            LockSupport.parkNanos(BETWEEN_CHECKS.toNanos());
        }
    }

    Guard.Pass add() {
        count.incrementAndGet();
        return (outcome, style) -> completedFuture(count.decrementAndGet());
    }
}
