package dev.baton.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.BatonClosedException;
import dev.baton.OutcomeUnknownException;
import dev.baton.UnavailableException;
import dev.baton.counter.Deduplicator;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An idempotency key that a call has taken. It is extended every third of the timeout while the work is alive, and then
 * gets the result. Without that a repeat would run again, so storing it is tried throughout an outage.
 */
final class KeyClaim implements Guard.Pass {
    private static final Logger LOG = LoggerFactory.getLogger(KeyClaim.class);
    private static final Duration PAUSE_IN_OUTAGE = Duration.ofMillis(500);

    private final String method;
    private final Idempotency settings;
    private final Deduplicator.Attempt attempt;
    private final Optional<GuardedTransaction> transaction;
    private final BooleanSupplier undone;

    private boolean alive = true;
    private @Nullable Future<?> nextExtension;

    KeyClaim(String method, Idempotency settings, Deduplicator.Attempt attempt, GuardedCall call) {
        this.method = method;
        this.settings = settings;
        this.attempt = attempt;
        transaction = call.transaction.filter(any -> settings.joinsTransaction());
        undone = call.undone;
        extendLater();
    }

    /** The next extension waits for no answer, since answers come through an executor that may be busy. */
    private synchronized void extendLater() {
        if (alive) {
            nextExtension = Scheduler.after(settings.timeout().dividedBy(3), () -> {
                extendLater();
                var unused = attempt.async().extend(settings.timeout()).whenComplete(this::onExtension);
            });
        }
    }

    private void onExtension(@Nullable Boolean extended, @Nullable Throwable failure) {
        boolean gone = Boolean.FALSE.equals(extended) || (failure != null && isClosed(failure));
        if (gone && stopExtending()) {
            LOG.warn("A call of {} has lost its key, so a repeat may run beside it", method);
        }
    }

    /** Returns false if they had stopped already. */
    private synchronized boolean stopExtending() {
        boolean wasAlive = alive;
        alive = false;
        if (nextExtension != null) {
            nextExtension.cancel(false);
        }
        return wasAlive;
    }

    @Override
    public CompletableFuture<?> exit(Outcome outcome, CallStyle style) {
        // It is encoded now, since the caller may change the result before its transaction ends.
        byte[] record = encode(outcome);
        GuardedTransaction.Action end = (committed, endStyle) -> {
            stopExtending();
            if (!committed || outcome == Outcome.FAILED || undone.getAsBoolean()) {
                return endStyle.run(attempt::abandon, () -> attempt.async().abandon());
            }
            // Cancelled work may have been done, so its key is left to the timeout, as after a crash.
            return outcome.succeeded ? store(record, System.nanoTime(), endStyle) : completedFuture(true);
        };
        return transaction.isPresent() ? transaction.get().afterEnd(end, style) : end.run(true, style);
    }

    private byte[] encode(Outcome outcome) {
        try {
            return outcome.recorded ? StoredResults.encode(outcome.result, settings.codec()) : StoredResults.missing();
        } catch (RuntimeException e) {
            return cannotStore(e);
        }
    }

    private byte[] cannotStore(Throwable cause) {
        LOG.warn("The result of {} cannot be stored, so a repeat will fail", method, cause);
        return StoredResults.missing();
    }

    /** The future completes after the first try, and never fails, since the call has succeeded in any case. */
    private CompletableFuture<Boolean> store(byte[] record, long since, CallStyle style) {
        return style.call(() -> attempt.complete(record), () -> attempt.async().complete(record))
                .thenApply(stored -> {
                    if (!stored) {
                        LOG.warn("A call of {} lost its key, and a repeat has run too", method);
                    }
                    return true;
                })
                .exceptionallyCompose(failure -> {
                    Throwable cause = CallStyle.unwrap(failure);
                    if (cause instanceof IllegalArgumentException && !Arrays.equals(record, StoredResults.missing())) {
                        return store(cannotStore(cause), since, style);
                    } else if (isOutage(cause)
                            && System.nanoTime() - since < settings.window().toNanos()) {
                        var unused =
                                Scheduler.after(PAUSE_IN_OUTAGE, () -> store(record, since, CallStyle.ASYNCHRONOUS));
                    } else {
                        LOG.warn("The result of {} may not be stored, so a repeat may run again", method, cause);
                    }
                    return completedFuture(true);
                });
    }

    private static boolean isOutage(Throwable cause) {
        return cause instanceof OutcomeUnknownException || (cause instanceof UnavailableException && !isClosed(cause));
    }

    private static boolean isClosed(Throwable failure) {
        return CallStyle.unwrap(failure) instanceof BatonClosedException;
    }
}
