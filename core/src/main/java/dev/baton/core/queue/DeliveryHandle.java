package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.store.DeliveryStore.Claimed;
import dev.baton.core.store.PreparedCall;
import dev.baton.core.store.ResultStore;
import dev.baton.core.store.Settlement;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A delivery. It remembers the call that settled it, so that a repeat gets the same answer after the receipt is gone.
 */
final class DeliveryHandle<T> extends MessageView<T> implements Delivery<T> {
    private static final int ALL_DONE_PERCENT = 100;

    /** Its futures complete on Baton's threads. */
    final Delivery.Async direct = new Operations(false);

    private final Callbacks callbacks;
    private final Timing timing;
    private final DeliveryEvents events;

    private volatile Settlement tried = new Settlement.Ack();
    private volatile boolean hasTimedOut;
    private @Nullable CompletableFuture<Boolean> settling;
    private long reports;

    DeliveryHandle(
            OpenQueue queue,
            StoredMessage stored,
            PayloadCodec<T> codec,
            Callbacks callbacks,
            Timing timing,
            DeliveryEvents events) {
        super(queue, stored, codec);
        this.callbacks = callbacks;
        this.timing = timing;
        this.events = events;
    }

    @Override
    public Instant deliveredAt() {
        return Instant.ofEpochMilli(stored.claimedAt().orElse(stored.dueAt()));
    }

    @Override
    public boolean isLastAttempt() {
        return attempt() >= queue.store().deliveries().attemptsAllowed();
    }

    @Override
    public boolean hasTimedOut() {
        return hasTimedOut;
    }

    @Override
    public boolean ack() {
        return Blocking.join(direct.ack());
    }

    @Override
    public <R> boolean ackWith(R result, PayloadCodec<R> codec) {
        return Blocking.join(direct.ackWith(result, codec));
    }

    @Override
    public boolean reportProgress(int percent, String note) {
        return Blocking.join(direct.reportProgress(percent, note));
    }

    @Override
    public boolean retry(String reason) {
        return Blocking.join(direct.retry(reason));
    }

    @Override
    public boolean retry(Throwable failure) {
        return Blocking.join(direct.retry(failure));
    }

    @Override
    public boolean retryAfter(Duration delay, String reason) {
        return Blocking.join(direct.retryAfter(delay, reason));
    }

    @Override
    public boolean retryAfter(Duration delay, Throwable failure) {
        return Blocking.join(direct.retryAfter(delay, failure));
    }

    @Override
    public boolean deadLetter(String reason) {
        return Blocking.join(direct.deadLetter(reason));
    }

    @Override
    public boolean deadLetter(Throwable failure) {
        return Blocking.join(direct.deadLetter(failure));
    }

    @Override
    public boolean defer(Duration delay) {
        return Blocking.join(direct.defer(delay));
    }

    @Override
    public boolean deferGroup(Duration delay) {
        return Blocking.join(direct.deferGroup(delay));
    }

    @Override
    public boolean extend(Duration time) {
        return Blocking.join(direct.extend(time));
    }

    @Override
    public Delivery.Async async() {
        return new Operations(true);
    }

    boolean isSettled() {
        return settlement().isPresent();
    }

    synchronized boolean hasTriedToSettle() {
        return settling != null;
    }

    /** Returns the settlement that has succeeded or is on its way. */
    synchronized Optional<CompletableFuture<Boolean>> settlement() {
        return Optional.ofNullable(settling).filter(call -> !call.isCompletedExceptionally());
    }

    /**
     * Acknowledges, unless another settlement has been tried. Then that is what the consumer wants, and it goes again.
     */
    CompletableFuture<Boolean> finish() {
        return settle(tried);
    }

    /**
     * Acknowledges, and in the same call claims the next message if one is due. It does neither, and returns nothing, if
     * a settlement has been tried.
     */
    Optional<CompletableFuture<List<StoredMessage>>> ackAndClaim() {
        PreparedCall<Claimed> call = queue.store().deliveries().ackAndClaim(stored);
        call.ifAbandoned(late -> queue.giveBack(late.messages()));
        CompletableFuture<Boolean> acknowledged = call.answer().thenApply(Claimed::hasAcknowledged);
        synchronized (this) {
            if (hasTriedToSettle()) {
                return Optional.empty();
            }
            settling = acknowledged;
        }
        events.reportSettlement(this, new Settlement.Ack(), acknowledged);
        // It follows the settlement, so whoever hears of a failure finds the delivery unsettled.
        CompletableFuture<List<StoredMessage>> next =
                acknowledged.thenApply(any -> call.answer().join().messages());
        call.send();
        return Optional.of(next);
    }

    /** Fails the attempt, as a handler's exception asks. */
    CompletableFuture<Boolean> fail(HandlerFailure failure) {
        return failure.isPermanent()
                ? settle(new Settlement.DeadLetter(failure.text()))
                : new Operations(false).retryWith(failure.delay().orElseGet(this::backoff), failure.text());
    }

    private CompletableFuture<Boolean> settle(Settlement wanted) {
        PreparedCall<Boolean> call = queue.store().deliveries().settle(stored, wanted);
        boolean isFirst;
        synchronized (this) {
            isFirst = !isSettled();
            if (isFirst) {
                tried = wanted;
                settling = call.answer();
            } else if (wanted.getClass().equals(tried.getClass())) {
                return requireNonNull(settling);
            }
        }
        if (isFirst) {
            events.reportSettlement(this, wanted, call.answer());
        }
        return call.send();
    }

    void reportTimeout() {
        hasTimedOut = true;
        events.reportTimeout(this);
    }

    private synchronized long countReport() {
        return ++reports;
    }

    private Duration backoff() {
        QueueOptions options = queue.options();
        double longest = Math.min(
                (double) options.longestBackoff().toMillis(),
                Math.scalb((double) options.firstBackoff().toMillis(), attempt() - 1));
        return Duration.ofMillis(
                (long) Math.ceil(longest * timing.environment().random().nextDouble(0.5, 1)));
    }

    private final class Operations implements Delivery.Async {
        private final boolean async;

        Operations(boolean async) {
            this.async = async;
        }

        @Override
        public CompletableFuture<Boolean> ack() {
            return give(settle(new Settlement.Ack()));
        }

        @Override
        public <R> CompletableFuture<Boolean> ackWith(R result, PayloadCodec<R> codec) {
            requireNonNull(result, "result");
            requireNonNull(codec, "codec");
            if (!isResultKept()) {
                return ack();
            }
            byte[] bytes = requireNonNull(codec.encode(result), "the codec returned null");
            return give(settle(queue.store().results().ackWith(bytes)));
        }

        @Override
        public CompletableFuture<Boolean> reportProgress(int percent, String note) {
            checkArgument(
                    percent >= 0 && percent <= ALL_DONE_PERCENT, "percent must be from 0 to 100, but is %s", percent);
            ResultStore.Progress progress = new ResultStore.Progress(
                    percent, requireNonNull(note, "note").isEmpty() ? note : Checks.name("note", note));
            return give(
                    isResultKept()
                            ? queue.store().results().reportProgress(stored, countReport(), progress)
                            : CompletableFuture.completedFuture(false));
        }

        @Override
        public CompletableFuture<Boolean> retry(String reason) {
            return retryAfter(backoff(), reason);
        }

        @Override
        public CompletableFuture<Boolean> retry(Throwable failure) {
            return retryAfter(backoff(), failure);
        }

        @Override
        public CompletableFuture<Boolean> retryAfter(Duration delay, String reason) {
            return retryWith(delay, FailureText.of(reason));
        }

        @Override
        public CompletableFuture<Boolean> retryAfter(Duration delay, Throwable failure) {
            return retryWith(delay, FailureText.of(failure));
        }

        private CompletableFuture<Boolean> retryWith(Duration delay, String failure) {
            return give(settle(new Settlement.Retry(failure, Checks.delay("delay", delay))));
        }

        @Override
        public CompletableFuture<Boolean> deadLetter(String reason) {
            return give(settle(new Settlement.DeadLetter(FailureText.of(reason))));
        }

        @Override
        public CompletableFuture<Boolean> deadLetter(Throwable failure) {
            return give(settle(new Settlement.DeadLetter(FailureText.of(failure))));
        }

        @Override
        public CompletableFuture<Boolean> defer(Duration delay) {
            return give(settle(new Settlement.Defer(Checks.delay("delay", delay))));
        }

        @Override
        public CompletableFuture<Boolean> deferGroup(Duration delay) {
            checkState(
                    group().isPresent(),
                    "The %s has no group to put off. Use defer for the message alone",
                    DeliveryHandle.this);
            return give(settle(new Settlement.DeferGroup(Checks.delay("delay", delay))));
        }

        @Override
        public CompletableFuture<Boolean> extend(Duration time) {
            return give(queue.store().deliveries().extend(stored, Checks.period("time", time)));
        }

        private CompletableFuture<Boolean> give(CompletableFuture<Boolean> call) {
            return async ? callbacks.async(call.copy()) : call;
        }
    }
}
