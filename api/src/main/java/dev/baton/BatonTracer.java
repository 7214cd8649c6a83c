package dev.baton;

import dev.baton.queue.Delivery;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the spans of a tracing library for locks and messages. {@code BatonTracing}, in {@code baton-micrometer}, is one.
 *
 * <p>A span starts on the thread that calls Baton, so it can take that thread's current span as its parent. It often ends
 * on one of Baton's threads or the driver's, so <b>no method here may block</b>. What one throws is logged, and the call
 * goes on without that span.
 */
public interface BatonTracer {
    /**
     * Starts the span of a call for a lease.
     *
     * @param name the lock's name, of which there may be any number
     */
    LockWait startLockWait(LockKind kind, String name);

    /** Starts the span of one call that sends messages, or that opens a batch with its follow-up. */
    Send startSend(String queue, int messages);

    /** Starts the span of one run of a worker's handler, on its thread. The delivery has the headers of its {@link Send}. */
    Span startHandling(String queue, Delivery<?> delivery);

    /** Something that has started, and that Baton ends exactly once. */
    interface Span {
        /** Makes this the thread's current span, until the same thread closes the registration. It may have ended. */
        Registration makeCurrent();

        /** Ends this span, on any thread. {@code failure} is what went wrong, if anything did. */
        void end(Outcome outcome, @Nullable Throwable failure);
    }

    /** The span of a call for a lease. */
    interface LockWait extends Span {
        /** Starts the span of the lease, once this one has ended as {@code GRANTED}. It may run on any thread. */
        Span startHold();
    }

    /** The span of a send. */
    interface Send extends Span {
        /**
         * Returns the headers that carry this span to a handler. A message keeps its own header of the same name, and one
         * that has no room for them goes without them.
         */
        Map<String, String> headers();
    }

    /** What a lease is asked of. Later releases may add more. */
    enum LockKind {
        /** A lock on one name. */
        LOCK,
        /** A lock on several names. */
        MULTI_LOCK,
        /** The read side of a read-write lock. */
        READ_LOCK,
        /** The write side of a read-write lock. */
        WRITE_LOCK,
        /** A semaphore. */
        SEMAPHORE
    }

    /** How a span has ended. Later releases may add more. */
    enum Outcome {
        /** A wait has got its lease. */
        GRANTED,
        /** A wait has run out, or a call that does not wait has found the lock taken. */
        NOT_GRANTED,
        /** A lease was released. */
        RELEASED,
        /** A lease was exported or downgraded. */
        HANDED_OVER,
        /** A lease has ended before its holder released it. */
        LOST,
        /** The queue has taken every message of a send. */
        SENT,
        /** The queue has left a message out: it is a duplicate, the queue is full, or its batch is closed. */
        NOT_SENT,
        /** A handler has returned. */
        HANDLED,
        /** A handler has outlasted its worker's timeout. */
        TIMED_OUT,
        /** The caller has cancelled a wait or a send, or was interrupted. */
        CANCELLED,
        /** A call has failed, or a handler has thrown. */
        FAILED
    }
}
