package dev.baton.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/**
 * One attempt at a message. It is not tied to a thread.
 *
 * <p>It is stale once the message has been delivered again, has gone to the dead letters or is gone, and once it has
 * been acknowledged, retried, deferred or dead-lettered itself. Each operation returns false on a stale delivery, and changes
 * nothing. But a repeat of the one that settled it gives its first answer, so it is safe to repeat after a failure.
 *
 * @param <T> the payload's type
 */
public interface Delivery<T> extends QueuedMessage<T> {
    /** Returns when it was delivered. */
    Instant deliveredAt();

    /**
     * Returns whether the message has no attempt left after this one, by the limit that is stored with the queue or else the
     * handle's. A failure then makes it a dead letter. So does an earlier one, if the message expires before its retry.
     */
    boolean isLastAttempt();

    /**
     * Returns whether its handler has outlasted the worker's {@linkplain WorkerOptions#withTimeout timeout}. That is so before
     * the handler is interrupted. The attempt then fails, unless the handler settles the delivery itself.
     */
    boolean hasTimedOut();

    /** Removes the message for good. */
    boolean ack();

    /** As {@link #ackWith(Object, PayloadCodec)}, for text. */
    default boolean ackWith(String result) {
        return ackWith(result, PayloadCodec.utf8());
    }

    /**
     * Removes the message for good, and atomically leaves a result for its sender. The result has a payload's size limit.
     * Unless the sender has {@linkplain #isResultKept asked for it}, this is the same as {@link #ack()}.
     */
    <R> boolean ackWith(R result, PayloadCodec<R> codec);

    /**
     * Tells the sender how far the work has come. It does not extend the visibility timeout. It also returns false, with
     * no call to the server, if the sender has not {@linkplain #isResultKept asked}.
     *
     * @param percent from 0 to 100
     * @param note any text of up to 1 KiB
     */
    boolean reportProgress(int percent, String note);

    /**
     * Has the message delivered again after the queue's back-off. After its last attempt, or if it would expire first,
     * it goes to the dead letters.
     */
    boolean retry(String reason);

    /** As {@link #retry(String)}, with an exception as the reason. A dead letter keeps its causes and stack. */
    boolean retry(Throwable failure);

    /** As {@link #retry(String)}, with a delay of its own. */
    boolean retryAfter(Duration delay, String reason);

    /** As {@link #retry(Throwable)}, with a delay of its own. */
    boolean retryAfter(Duration delay, Throwable failure);

    /** Sends the message to the dead letters. A reason is cut at 1,000 characters. */
    boolean deadLetter(String reason);

    /** Sends the message to the dead letters, with an exception's {@linkplain #lastStackTrace causes and stack}. */
    boolean deadLetter(Throwable failure);

    /**
     * Has the message delivered again after {@code delay}, without counting this attempt or recording a failure. Its
     * time to live goes on. In a group that is in order, the later messages wait for it.
     */
    boolean defer(Duration delay);

    /**
     * Gives the message back without counting this attempt, and has its whole group start nothing for {@code delay}, as
     * when a tenant is over a limit. The message keeps its place in the group, and the other groups go on.
     *
     * @throws IllegalStateException if the message has no group
     */
    boolean deferGroup(Duration delay);

    /** Hides the message from other consumers for at least {@code time} from now. */
    boolean extend(Duration time);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Delivery}, without blocking. Cancelling a future does not stop its operation. */
    interface Async {
        /** As {@link Delivery#ack()}. */
        CompletableFuture<Boolean> ack();

        /** As {@link Delivery#ackWith(String)}. */
        default CompletableFuture<Boolean> ackWith(String result) {
            return ackWith(result, PayloadCodec.utf8());
        }

        /** As {@link Delivery#ackWith(Object, PayloadCodec)}. */
        <R> CompletableFuture<Boolean> ackWith(R result, PayloadCodec<R> codec);

        /** As {@link Delivery#reportProgress}. Of reports that overtake each other, the last that was made counts. */
        CompletableFuture<Boolean> reportProgress(int percent, String note);

        /** As {@link Delivery#retry(String)}. */
        CompletableFuture<Boolean> retry(String reason);

        /** As {@link Delivery#retry(Throwable)}. */
        CompletableFuture<Boolean> retry(Throwable failure);

        /** As {@link Delivery#retryAfter(Duration, String)}. */
        CompletableFuture<Boolean> retryAfter(Duration delay, String reason);

        /** As {@link Delivery#retryAfter(Duration, Throwable)}. */
        CompletableFuture<Boolean> retryAfter(Duration delay, Throwable failure);

        /** As {@link Delivery#deadLetter(String)}. */
        CompletableFuture<Boolean> deadLetter(String reason);

        /** As {@link Delivery#deadLetter(Throwable)}. */
        CompletableFuture<Boolean> deadLetter(Throwable failure);

        /** As {@link Delivery#defer}. */
        CompletableFuture<Boolean> defer(Duration delay);

        /** As {@link Delivery#deferGroup}. */
        CompletableFuture<Boolean> deferGroup(Duration delay);

        /** As {@link Delivery#extend}. */
        CompletableFuture<Boolean> extend(Duration time);
    }
}
