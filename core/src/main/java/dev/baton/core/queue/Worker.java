package dev.baton.core.queue;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Registration;
import dev.baton.core.async.ArrivalOrderedSet;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.StoredMessage;
import dev.baton.internal.Checks;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims messages for as many handlers as are free, in one round after the other. A round polls, or takes a turn of its
 * {@link Pace}, starts what it got, and pauses if the pace or a failure calls for that.
 *
 * <p>While there is a backlog, no round is needed: a job's acknowledgement claims the next message, which takes over its
 * slot. A paced worker does not do that, since it needs a permit before each claim.
 *
 * <p>No thread waits during a round. Only starting the jobs borrows one of the shared threads, because the executor may
 * be the application's, and block. Stopping cancels what the round is waiting for.
 */
final class Worker<T> implements Registration, Job.Slot {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    /**
     * In a worker of up to this many handlers, each claims its next message with its acknowledgement, which saves it a
     * call. A larger worker is faster with separate calls, since each kind combines and the two kinds run side by side.
     */
    private static final int MOST_HANDLERS_THAT_CLAIM = 16;

    private static final Duration POLL = Duration.ofHours(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    private final QueueOperations<T> operations;
    private final OpenQueue queue;
    private final Timing timing;
    private final Lifecycle lifecycle;
    private final Consumer<Worker<?>> onStopped;
    private final WorkerOptions options;
    private final MessageHandler<T> handler;
    private final Executor threads;
    private final Optional<Pace> pace;
    private final Optional<GroupPace> groupPace;
    private final ArrivalOrderedSet<Job<T>> jobs = new ArrivalOrderedSet<>();

    /** The jobs whose handlers have themselves asked for a worker or the client to close. */
    private final Set<Job<T>> closingJobs = ConcurrentHashMap.newKeySet();

    private final CompletableFuture<Long> stoppedAt = new CompletableFuture<>();

    private int freeHandlers;

    /** The round that is under way. It is counted down at its end. */
    private @Nullable CountDownLatch round;

    private volatile CompletableFuture<?> awaited = completedFuture(true);
    private volatile @Nullable Thread startingJobs;
    private volatile boolean warned;

    /** {@code onStopped} is told once the worker has been closed and its last handler has ended. */
    Worker(
            QueueOperations<T> operations,
            WorkerOptions options,
            MessageHandler<T> handler,
            Executor threads,
            Lifecycle lifecycle,
            Consumer<Worker<?>> onStopped) {
        this.operations = operations;
        this.options = options;
        this.handler = handler;
        this.threads = threads;
        this.lifecycle = lifecycle;
        this.onStopped = onStopped;
        queue = operations.queue();
        timing = operations.timing();
        freeHandlers = options.concurrency();
        pace = options.pace().map(limiter -> new Pace(operations, limiter, threads));
        groupPace = options.groupPace().map(GroupPace::new);
    }

    /** Stops claiming, and starts the grace period. It does not block. */
    void stop() {
        stoppedAt.complete(timing.timers().now());
        awaited.cancel(false);
        for (Job<T> job : jobs.list()) {
            if (job.runsHere()) {
                closingJobs.add(job);
            } else {
                job.abandonAt(stoppedAt.join() + options.gracePeriod().toNanos());
            }
        }
    }

    /** A handler may close its own worker, which then neither waits for it nor interrupts it. */
    @Override
    public void close() {
        stop();
        awaitStop();
    }

    /** Each job ends by itself, within a bound. Handlers that are both closing must not wait for each other. */
    void awaitStop() {
        CountDownLatch last;
        synchronized (this) {
            last = round;
        }
        if (last != null && !Thread.currentThread().equals(startingJobs)) {
            var unused = Uninterruptibles.awaitUninterruptibly(last, timing.callTimeout());
        }
        boolean inHandler = jobs.list().stream().anyMatch(Job::runsHere);
        // An acknowledgement that was on its way may have claimed one more job, which only gives its message back.
        for (int pass = 0; pass < 2; pass++) {
            endOf(jobs.list().stream().filter(job -> !(inHandler && closingJobs.contains(job))))
                    .join();
        }
        // Until its last handler has ended, closing the client must still find this worker.
        Futures.when(endOf(jobs.list().stream()), () -> onStopped.accept(this));
    }

    /** Starts a round, unless one is under way or no handler is free. */
    void beginRound() {
        int room;
        synchronized (this) {
            if (round != null || freeHandlers == 0 || isStopped()) {
                return;
            }
            round = new CountDownLatch(1);
            room = Math.min(freeHandlers, Checks.MOST_ITEMS);
        }
        step(() -> pace.ifPresentOrElse(given -> takeTurn(given, room), () -> poll(room)));
    }

    private void takeTurn(Pace given, int room) {
        await(operations.awaitDue(), due -> await(given.takeTurn(room), turn -> start(turn.claimed(), turn.pause())));
    }

    private void poll(int room) {
        await(operations.pollsSharingOneWait(room, POLL).get(), claimed -> start(claimed, Duration.ZERO));
    }

    /** Starts the jobs, and ends the round after a pause. */
    private void start(List<StoredMessage> claimed, Duration pause) {
        try {
            threads.execute(() -> step(() -> {
                startJobs(claimed);
                endRoundAfter(pause);
            }));
        } catch (RuntimeException | Error e) {
            queue.giveBack(claimed);
            throw e;
        }
    }

    /** Gives back the messages that it does not start. */
    private void startJobs(List<StoredMessage> claimed) {
        Deque<StoredMessage> left = new ArrayDeque<>(claimed);
        startingJobs = Thread.currentThread();
        try {
            while (!left.isEmpty() && !isStopped()) {
                synchronized (this) {
                    freeHandlers--;
                }
                startJob(left.remove());
            }
            warned = false;
        } finally {
            startingJobs = null;
            queue.giveBack(List.copyOf(left));
        }
    }

    /** Starts a job in a slot that has been taken for it. */
    private void startJob(StoredMessage claimed) {
        DeliveryHandle<T> delivery = operations.deliveryOf(claimed);
        Job<T> job = new Job<>(
                delivery,
                same -> handle(delivery),
                options,
                operations.returns().callbacks(),
                timing.timers(),
                this);
        jobs.add(job);
        Futures.when(job.ended, () -> jobs.remove(job));
        if (isStopped()) {
            // It may have come too late for stop() to see it.
            job.abandon();
        } else {
            job.start(threads);
        }
    }

    /** The codec is a part of the job, so that one which hangs holds up no other message, and can time out. */
    private void handle(DeliveryHandle<T> delivery) throws Exception {
        if (groupPace.isEmpty() || groupPace.get().admits(delivery)) {
            operations.decode(delivery);
            handler.handle(delivery);
        }
    }

    @Override
    public boolean takesNext() {
        return options.concurrency() <= MOST_HANDLERS_THAT_CLAIM && pace.isEmpty() && !isStopped();
    }

    @Override
    public void release(List<StoredMessage> next) {
        if (next.isEmpty()) {
            synchronized (this) {
                freeHandlers++;
            }
            beginRound();
        } else if (options.executor().isEmpty() || isStopped()) {
            startNext(next.get(0));
        } else {
            try {
                threads.execute(() -> startNext(next.get(0)));
            } catch (RuntimeException | Error e) {
                queue.giveBack(next);
                release(List.of());
            }
        }
    }

    /** A job that cannot start gives its message back and frees its slot. The next round then meets the same failure. */
    private void startNext(StoredMessage claimed) {
        try {
            startJob(claimed);
        } catch (Throwable e) {
            warnOnce(e);
        }
    }

    private void endRoundAfter(Duration pause) {
        if (pause.isZero() || isStopped()) {
            endRound();
        } else {
            CompletableFuture<Boolean> over = new CompletableFuture<>();
            Timers.Timer timer = timing.timers().after(pause.toNanos(), () -> over.complete(true));
            Futures.when(over, timer::cancel);
            await(over, any -> endRound());
        }
    }

    private void endRound() {
        synchronized (this) {
            if (round != null) {
                round.countDown();
                round = null;
            }
        }
        beginRound();
    }

    /** Goes on with the round once there is an answer, unless the worker is stopped first. */
    private <R> void await(CompletableFuture<R> answer, Consumer<R> next) {
        awaited = answer;
        if (isStopped()) {
            answer.cancel(false);
        }
        Futures.when(answer, value -> step(() -> next.accept(value)), this::failed);
    }

    private void step(Runnable step) {
        try {
            step.run();
        } catch (Throwable e) {
            failed(e);
        }
    }

    private void failed(Throwable failure) {
        warnOnce(failure);
        endRoundAfter(PAUSE_AFTER_FAILURE);
    }

    private void warnOnce(Throwable failure) {
        if (!warned && !isStopped()) {
            SafeLog.warn(LOG, "The worker on " + queue + " cannot take messages, and goes on trying", failure);
        }
        warned = true;
    }

    private CompletableFuture<?> endOf(Stream<Job<T>> some) {
        return Futures.all(some.map(job -> job.ended).toList());
    }

    private boolean isStopped() {
        return stoppedAt.isDone() || lifecycle.isClosing();
    }
}
