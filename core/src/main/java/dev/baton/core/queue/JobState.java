package dev.baton.core.queue;

import static dev.baton.core.queue.JobState.Effect.END;
import static dev.baton.core.queue.JobState.Effect.FAIL_FOR_EXIT;
import static dev.baton.core.queue.JobState.Effect.FAIL_FOR_TIMEOUT;
import static dev.baton.core.queue.JobState.Effect.GIVE_BACK;
import static dev.baton.core.queue.JobState.Effect.INTERRUPT;
import static dev.baton.core.queue.JobState.Effect.LEAVE_STUCK_HANDLER;
import static dev.baton.core.queue.JobState.Effect.LOG_BUSY_EXECUTOR;
import static dev.baton.core.queue.JobState.Effect.LOG_LOSS;
import static dev.baton.core.queue.JobState.Effect.NOTE_TIMEOUT;
import static dev.baton.core.queue.JobState.Effect.RUN_HANDLER;
import static dev.baton.core.queue.JobState.Effect.SETTLE;
import static dev.baton.core.queue.JobState.Effect.SETTLE_AFTER_PAUSE;
import static dev.baton.core.queue.JobState.Effect.SETTLE_AS_HANDLER_DID;
import static dev.baton.core.queue.JobState.Effect.TIME_TIDYING;

import java.util.List;

/**
 * Where a {@link Job} stands, and what each event does to it. It does no I/O and reads no clock.
 *
 * <p>An interrupted handler may return without having done its work, so only a settlement of its own counts. Otherwise
 * its message goes back, but not while it tidies up, so that no other handler starts on the message meanwhile. One
 * that has run out of time tidies up in the same way, and has then failed its attempt.
 */
enum JobState {
    /** The executor has yet to run the handler. */
    QUEUED,
    RUNNING,
    /** The handler has been interrupted, and has a little time to return. */
    TIDYING,
    /** As {@link #TIDYING}, for a handler that has run out of time. */
    OVERDUE,
    /** The handler's outcome is on its way, and is sent again if it fails. */
    SETTLING,
    /** The last call for this delivery is on its way. If it fails, the visibility timeout brings the message back. */
    LAST_CALL,
    ENDED;

    enum Event {
        THREAD_READY,
        /** The handler has returned or thrown, and has not tried to settle the delivery itself. */
        RETURNED,
        RETURNED_AFTER_SETTLING,
        /** The handler has called {@code System.exit}, so it will never return. */
        EXITED,
        /** The grace period is over, or the executor has refused the job. */
        ABANDONED,
        /** The message has gone to another consumer, or left the queue. */
        LOST,
        /** The handler has used up the worker's timeout. */
        TIMED_OUT,
        /** The application's executor has not run the handler in time. Stuck handlers may have all its threads. */
        WAITED_TOO_LONG,
        TIDYING_TIMED_OUT,
        CALL_ANSWERED,
        CALL_FAILED,
        /** Settling has failed for a whole visibility timeout. */
        SETTLING_TIMED_OUT
    }

    enum Effect {
        RUN_HANDLER,
        INTERRUPT,
        /** Arrange for {@link Event#TIDYING_TIMED_OUT}. */
        TIME_TIDYING,
        /** Send the handler's own settlement, or else acknowledge or retry as its outcome says. */
        SETTLE,
        /** Send the handler's own settlement, and ignore what it threw. */
        SETTLE_AS_HANDLER_DID,
        SETTLE_AFTER_PAUSE,
        /** Count the attempt, or this message would end every process that takes it. */
        FAIL_FOR_EXIT,
        /** Log where the handler is, and keep that as its failure. */
        NOTE_TIMEOUT,
        /** Send the handler's own settlement, or else fail the attempt with what was noted. */
        FAIL_FOR_TIMEOUT,
        /** Return the message without counting the attempt. */
        GIVE_BACK,
        LOG_LOSS,
        LOG_BUSY_EXECUTOR,
        /** Log it, and let a worker that has a timeout go on without that thread. */
        LEAVE_STUCK_HANDLER,
        END
    }

    record Transition(JobState next, List<Effect> effects) {}

    Transition on(Event event) {
        return switch (this) {
            case QUEUED ->
                switch (event) {
                    case THREAD_READY -> to(RUNNING, RUN_HANDLER);
                    case ABANDONED -> to(LAST_CALL, GIVE_BACK);
                    case LOST -> to(LAST_CALL, LOG_LOSS, GIVE_BACK);
                    case WAITED_TOO_LONG -> to(LAST_CALL, LOG_BUSY_EXECUTOR, GIVE_BACK);
                    default -> to(this);
                };
            case RUNNING ->
                switch (event) {
                    case RETURNED, RETURNED_AFTER_SETTLING -> to(SETTLING, SETTLE);
                    case EXITED -> to(LAST_CALL, FAIL_FOR_EXIT);
                    case ABANDONED -> to(TIDYING, TIME_TIDYING, INTERRUPT);
                    case LOST -> to(TIDYING, LOG_LOSS, TIME_TIDYING, INTERRUPT);
                    case TIMED_OUT -> to(OVERDUE, NOTE_TIMEOUT, TIME_TIDYING, INTERRUPT);
                    default -> to(this);
                };
            case TIDYING ->
                switch (event) {
                    case RETURNED -> to(LAST_CALL, GIVE_BACK);
                    case RETURNED_AFTER_SETTLING -> to(LAST_CALL, SETTLE_AS_HANDLER_DID);
                    case EXITED -> to(LAST_CALL, FAIL_FOR_EXIT);
                    case TIDYING_TIMED_OUT -> to(LAST_CALL, GIVE_BACK, LEAVE_STUCK_HANDLER);
                    default -> to(this);
                };
            case OVERDUE ->
                switch (event) {
                    case RETURNED -> to(LAST_CALL, FAIL_FOR_TIMEOUT);
                    case RETURNED_AFTER_SETTLING -> to(LAST_CALL, SETTLE_AS_HANDLER_DID);
                    case EXITED -> to(LAST_CALL, FAIL_FOR_EXIT);
                    case TIDYING_TIMED_OUT -> to(LAST_CALL, FAIL_FOR_TIMEOUT, LEAVE_STUCK_HANDLER);
                    default -> to(this);
                };
            case SETTLING ->
                switch (event) {
                    case CALL_ANSWERED, SETTLING_TIMED_OUT -> to(ENDED, END);
                    case CALL_FAILED -> to(this, SETTLE_AFTER_PAUSE);
                    case ABANDONED -> to(LAST_CALL);
                    default -> to(this);
                };
            case LAST_CALL ->
                switch (event) {
                    case CALL_ANSWERED, CALL_FAILED, SETTLING_TIMED_OUT -> to(ENDED, END);
                    default -> to(this);
                };
            case ENDED -> to(this);
        };
    }

    private static Transition to(JobState next, Effect... effects) {
        return new Transition(next, List.of(effects));
    }
}
