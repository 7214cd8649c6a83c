package dev.baton.core.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Comparators;
import dev.baton.Durations;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.SystemExit;
import dev.baton.core.async.Timers;
import dev.baton.core.queue.JobState.Effect;
import dev.baton.core.queue.JobState.Event;
import dev.baton.core.store.StoredMessage;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One delivery in a worker's hands. It keeps the message hidden until the handler's outcome has reached the server.
 * {@link JobState} decides, and this carries the effects out.
 */
final class Job<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);
    private static final long RETRY_PAUSE = MILLISECONDS.toNanos(500);
    private static final Duration LONGEST_TIDYING = Duration.ofSeconds(5);
    private static final Duration SHORTEST_WAIT_FOR_EXECUTOR = Duration.ofSeconds(5);

    /** Completes once the delivery is settled, or given up. */
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private final DeliveryHandle<T> delivery;
    private final MessageHandler<T> handler;
    private final WorkerOptions options;
    private final Slot slot;
    private final AtomicBoolean freed = new AtomicBoolean();
    private final Callbacks callbacks;
    private final Timers timers;
    private final VisibilityExtender extender;

    private JobState state = JobState.QUEUED;

    /** The executor's thread, for as long as it may be interrupted on this job's account. */
    private @Nullable Thread thread;

    /** What the handler threw. */
    private volatile @Nullable HandlerFailure thrown;

    /** Where the handler was when its time ran out. */
    private volatile @Nullable TimeoutException timedOut;

    /** What is being settled. With no failure, the delivery is acknowledged. */
    private volatile @Nullable HandlerFailure failure;

    private volatile long settlingTimesOut;

    /** A job's share of its worker's concurrency. */
    interface Slot {
        /** Returns whether the job's acknowledgement should claim the next message for this slot. */
        boolean takesNext();

        /** Is called once, when the job no longer needs the slot, with the next message if it has claimed one. */
        void release(List<StoredMessage> next);
    }

    Job(
            DeliveryHandle<T> delivery,
            MessageHandler<T> handler,
            WorkerOptions options,
            Callbacks callbacks,
            Timers timers,
            Slot slot) {
        this.delivery = delivery;
        this.handler = handler;
        this.options = options;
        this.slot = slot;
        this.callbacks = callbacks;
        this.timers = timers;
        extender = new VisibilityExtender(delivery, timers, () -> on(Event.LOST));
    }

    /** {@code threads} are Baton's, which serve unless the worker has an executor. */
    void start(Executor threads) {
        extender.start();
        if (options.executor().isPresent()) {
            options.timeout()
                    .ifPresent(time ->
                            raiseAfter(Comparators.max(time, SHORTEST_WAIT_FOR_EXECUTOR), Event.WAITED_TOO_LONG));
        }
        try {
            options.executor().orElse(threads).execute(this::run);
        } catch (Throwable e) {
            abandon();
            free();
            throw e;
        }
    }

    synchronized boolean runsHere() {
        return Thread.currentThread().equals(thread);
    }

    /** Has the job abandoned at a time on the client's timers, unless it has ended by then. */
    void abandonAt(long time) {
        if (handlerHasExited()) {
            on(Event.EXITED);
        }
        raiseAt(time, Event.ABANDONED);
    }

    /** Interrupts a handler that has not returned. Its message goes back once it has, or has had time enough. */
    void abandon() {
        on(Event.ABANDONED);
    }

    private void on(Event event) {
        carryOut(advance(event));
    }

    private synchronized List<Effect> advance(Event event) {
        JobState.Transition transition = state.on(event);
        state = transition.next();
        return transition.effects();
    }

    private void carryOut(List<Effect> effects) {
        for (Effect effect : effects) {
            switch (effect) {
                case RUN_HANDLER -> {
                    options.timeout().ifPresent(time -> raiseAfter(time, Event.TIMED_OUT));
                    thrown = callbacks.asCallback(this::handle);
                }
                case INTERRUPT -> interrupt();
                case TIME_TIDYING -> raiseAfter(timeToTidy(), Event.TIDYING_TIMED_OUT);
                case NOTE_TIMEOUT -> {
                    LOG.warn("The handler of {} is interrupted", delivery, timeout());
                    delivery.reportTimeout();
                }
                case SETTLE -> {
                    if (!tryAckAndClaim()) {
                        beginSettling(thrown);
                    }
                }
                case SETTLE_AS_HANDLER_DID -> beginSettling(null);
                case SETTLE_AFTER_PAUSE -> timers.after(RETRY_PAUSE, this::settle);
                case FAIL_FOR_EXIT -> beginSettling(HandlerFailure.of("Its handler called System.exit"));
                case FAIL_FOR_TIMEOUT -> beginSettling(HandlerFailure.of(timeout()));
                case GIVE_BACK -> await(delivery.queue.giveBack(List.of(delivery.stored)));
                case LOG_LOSS ->
                    LOG.warn(
                            "The handler of {} is interrupted: the message has gone to another consumer, or left the queue",
                            delivery);
                case LOG_BUSY_EXECUTOR ->
                    LOG.warn("The worker's executor has not started on {} in time, so it goes back", delivery);
                case LEAVE_STUCK_HANDLER -> leaveStuckHandler();
                case END -> {
                    extender.stop();
                    ended.complete(true);
                }
            }
        }
    }

    private void run() {
        carryOut(takeThread());
        carryOut(leaveThread());
        free();
    }

    private void free() {
        if (!freed.getAndSet(true)) {
            slot.release(List.of());
        }
    }

    private synchronized List<Effect> takeThread() {
        thread = Thread.currentThread();
        return advance(Event.THREAD_READY);
    }

    private synchronized List<Effect> leaveThread() {
        thread = null;
        // The executor's next task must not meet an interrupt that this job sent, or that its handler left.
        Thread.interrupted();
        return advance(delivery.hasTriedToSettle() ? Event.RETURNED_AFTER_SETTLING : Event.RETURNED);
    }

    private synchronized void interrupt() {
        if (thread != null) {
            thread.interrupt();
        }
    }

    private synchronized boolean handlerHasExited() {
        return thread != null && SystemExit.wasCalledBy(thread);
    }

    private @Nullable HandlerFailure handle() {
        try {
            handler.handle(delivery);
            return null;
        } catch (Throwable e) {
            if (!wasInterrupted()) {
                SafeLog.warn(LOG, "The handler failed on " + delivery, e);
            }
            return HandlerFailure.of(e);
        }
    }

    private synchronized boolean wasInterrupted() {
        return state != JobState.RUNNING;
    }

    /** Returns the failure of a handler that has run out of time, with the stack that it had when first asked. */
    private synchronized TimeoutException timeout() {
        TimeoutException known = timedOut;
        if (known == null) {
            known = new TimeoutException("Its handler took longer than its timeout of "
                    + Durations.format(options.timeout().orElseThrow()));
            known.setStackTrace(thread == null ? new StackTraceElement[0] : thread.getStackTrace());
            timedOut = known;
        }
        return known;
    }

    private Duration timeToTidy() {
        return timedOut == null
                ? LONGEST_TIDYING
                : Comparators.min(options.timeout().orElseThrow(), LONGEST_TIDYING);
    }

    /** Without a timeout, the application may rely on the concurrency as a bound. */
    private void leaveStuckHandler() {
        LOG.warn(
                "The handler of {} has not returned {} after it was interrupted, and another may now start",
                delivery,
                Durations.format(timeToTidy()));
        if (options.timeout().isPresent()) {
            free();
        }
    }

    private void beginSettling(@Nullable HandlerFailure outcome) {
        failure = outcome;
        timeSettling();
        settle();
    }

    private void timeSettling() {
        settlingTimesOut =
                timers.now() + delivery.queue.options().visibilityTimeout().toNanos();
    }

    /** Returns whether it has sent the acknowledgement. The slot is then kept for what that call claims. */
    private boolean tryAckAndClaim() {
        CompletableFuture<List<StoredMessage>> call =
                thrown == null && slot.takesNext() ? delivery.ackAndClaim().orElse(null) : null;
        if (call == null) {
            return false;
        }
        freed.set(true);
        timeSettling();
        Futures.when(
                call,
                next -> {
                    slot.release(next);
                    on(Event.CALL_ANSWERED);
                },
                failed -> {
                    // An acknowledgement alone is never refused or too late, as a claim can be.
                    delivery.finish();
                    slot.release(List.of());
                    settlingFailed();
                });
        return true;
    }

    private void settlingFailed() {
        on(timers.now() < settlingTimesOut ? Event.CALL_FAILED : Event.SETTLING_TIMED_OUT);
    }

    private void settle() {
        HandlerFailure outcome = failure;
        CompletableFuture<Boolean> settlement = delivery.settlement().orElse(null);
        if (settlement == null) {
            settlement = outcome == null ? delivery.finish() : delivery.fail(outcome);
        }
        Futures.when(settlement, answer -> on(Event.CALL_ANSWERED), failed -> settlingFailed());
    }

    private void await(CompletableFuture<?> call) {
        Futures.when(call, answer -> on(Event.CALL_ANSWERED), failed -> on(Event.CALL_FAILED));
    }

    private void raiseAfter(Duration time, Event event) {
        raiseAt(timers.now() + time.toNanos(), event);
    }

    private void raiseAt(long time, Event event) {
        Futures.when(ended, timers.at(time, () -> on(event))::cancel);
    }
}
