package dev.baton.core.queue;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.baton.core.async.Futures;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.AnswersDirectly;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Claims messages for one worker, no faster than a limiter allows.
 *
 * <p>The permits come first, and then the claim. The other way round, several workers would claim at once, and the one
 * that got the permit might not have the first message. The worker asks only once a message is due. If another worker is
 * quicker, the permit is given back.
 */
final class Pace {
    /** Permits can come back before the limiter expects it, by a settlement or a reset. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final QueueOperations<?> operations;
    private final String subject;
    private final AnswersDirectly limiter;

    /** How many permits to ask for. It doubles for as long as there are both permits and messages. */
    private volatile int batch = 1;

    /** What one turn has claimed, and how long to wait before the next. */
    record Turn(List<StoredMessage> claimed, Duration pause) {}

    /** A limiter of the application's, which may block. */
    private record OnThreads(RateLimiter limiter, Executor threads) implements AnswersDirectly {
        @Override
        public CompletableFuture<Reservation> reserveForWorker(String subject, long permits) {
            return CompletableFuture.supplyAsync(() -> limiter.reserve(subject, permits), threads);
        }

        @Override
        public CompletableFuture<?> settleDirectly(Reservation reservation, long used) {
            return CompletableFuture.runAsync(() -> reservation.settle(used), threads);
        }
    }

    Pace(QueueOperations<?> operations, RateLimiter limiter, Executor threads) {
        this.operations = operations;
        this.limiter = limiter instanceof AnswersDirectly own ? own : new OnThreads(limiter, threads);
        subject = operations.queue().name().name();
    }

    /** Claims up to {@code room} messages, without waiting for any. Cancelling it leaves nothing claimed or charged. */
    CompletableFuture<Turn> takeTurn(int room) {
        int permits = Math.min(batch, room);
        batch = 1;
        long askedAt = operations.timing().now();
        CompletableFuture<Turn> turn = new CompletableFuture<>();
        Futures.when(
                limiter.reserveForWorker(subject, permits),
                reservation -> {
                    Decision decision = reservation.decision();
                    if (decision.allowed()) {
                        claim(new Permits(permits, reservation), turn);
                    } else {
                        // If it asked for several, fewer may be there now.
                        turn.complete(new Turn(List.of(), permits > 1 ? Duration.ZERO : pauseAfter(decision, askedAt)));
                    }
                },
                turn::completeExceptionally);
        return turn;
    }

    private Duration pauseAfter(Decision denial, long askedAt) {
        Duration left = Comparators.min(denial.retryAfter(), LONGEST_PAUSE).minus(timeSince(askedAt));
        return Comparators.max(left, Duration.ZERO);
    }

    private Duration timeSince(long time) {
        return Duration.ofNanos(operations.timing().now() - time);
    }

    private record Permits(int count, Reservation reservation) {}

    private void claim(Permits permits, CompletableFuture<Turn> turn) {
        if (turn.isDone()) {
            settle(permits, 0);
            return;
        }
        Futures.when(
                operations.pollsSharingOneWait(permits.count, Duration.ZERO).get(),
                claimed -> {
                    if (claimed.size() == permits.count) {
                        batch = (int) Longs.constrainToRange(
                                permits.reservation.decision().remaining(), 1, 2L * permits.count);
                    }
                    if (turn.complete(new Turn(claimed, Duration.ZERO))) {
                        settle(permits, claimed.size());
                    } else {
                        operations.queue().giveBack(claimed);
                        settle(permits, 0);
                    }
                },
                failure -> {
                    settle(permits, 0);
                    turn.completeExceptionally(failure);
                });
    }

    /** A settlement that fails only slows the pace. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void settle(Permits permits, int used) {
        limiter.settleDirectly(permits.reservation, used);
    }
}
