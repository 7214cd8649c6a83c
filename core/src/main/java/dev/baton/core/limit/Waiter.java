package dev.baton.core.limit;

import dev.baton.core.async.Deadline;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.wait.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request in a {@link WaitingLine}, whose monitor guards the fields that change. */
final class Waiter {
    /** Counts it as a pending call, and fails when the client closes. */
    final Wait<Boolean> admission = new Wait<>();

    final CompletableFuture<LimiterStore.Ruling> result = new CompletableFuture<>();
    final long waitEnds;

    /** When its last call must have ended. */
    final Deadline deadline;

    private final LimiterStore.Demand demand;
    private final long waitBegan;

    /** Its number in the line, by order of arrival. */
    long number;

    /** When it arrived on the server's clock, once the server has it in line. */
    long arrival = LimiterStore.NOT_IN_LINE;

    /** Whether a call that may charge it is under way. */
    boolean isAsking;

    /** What ends it unless that call grants it, if the client closed meanwhile. */
    @Nullable
    Throwable closed;

    Waiter(LimiterStore.Demand demand, long waitEnds, Timing timing) {
        this.demand = demand;
        this.waitEnds = waitEnds;
        waitBegan = timing.now();
        deadline = new Deadline(timing.realTime().now())
                .plus(Math.max(0, waitEnds - waitBegan))
                .plus(timing.callTimeout().toNanos());
    }

    LimiterStore.Waiting asOf(long now) {
        return new LimiterStore.Waiting(
                demand, arrival, Duration.ofNanos(now - waitBegan), Duration.ofNanos(Math.max(0, waitEnds - now)));
    }

    void answer(LimiterStore.Ruling ruling) {
        admission.complete(true);
        result.complete(ruling);
    }

    void fail(Throwable failure) {
        admission.complete(true);
        result.completeExceptionally(failure);
    }
}
