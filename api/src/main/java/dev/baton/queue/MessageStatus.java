package dev.baton.queue;

import java.time.Instant;
import java.util.Optional;

/** How a message stands whose {@linkplain Message#withResultKeptFor result is kept}, at one moment. */
public interface MessageStatus {
    /** Whether it has ended, and how. */
    enum State {
        /** It waits, or a consumer has it. */
        PENDING,
        /** It was acknowledged. */
        SUCCEEDED,
        /** It became a dead letter. A redrive makes it pending again. */
        DIED,
        /** Its time to live ran out before any attempt had failed. */
        EXPIRED,
        /** It was cancelled, or replaced by a message whose result is not kept. */
        CANCELLED
    }

    /** What a handler has {@linkplain Delivery#reportProgress reported}. */
    interface Progress {
        /** Returns how much is done, from 0 to 100. */
        int percent();

        /** Returns the handler's words, which may be empty. */
        String note();
    }

    /** Returns whether it has ended, and how. */
    State state();

    /** Returns the last progress that any of its attempts has reported. */
    Optional<Progress> progress();

    /** Returns the text that it was {@linkplain Delivery#ackWith(String) acknowledged with}. */
    default Optional<String> result() {
        return result(PayloadCodec.utf8());
    }

    /**
     * Returns the result that it was {@linkplain Delivery#ackWith(Object, PayloadCodec) acknowledged with}.
     *
     * @throws PayloadException if the codec cannot decode it
     */
    <R> Optional<R> result(PayloadCodec<R> codec);

    /** Returns why it died. Its dead letter also has the {@linkplain QueuedMessage#lastStackTrace stack}. */
    Optional<String> error();

    /** Returns when it ended, on the server's clock. */
    Optional<Instant> endedAt();
}
