package dev.baton.core.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Registration;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Steps;
import dev.baton.internal.Checks;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims messages for as many handlers as are free. It has a thread of its own for that, since the application's
 * executor may be full of handlers. That thread is never interrupted: stopping cancels what it waits for.
 */
final class Worker<T> implements Registration {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration POLL = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final QueueCalls<T> queue;
    private final Mailbox mailbox;
    private final WorkerOptions options;
    private final MessageHandler<T> handler;
    private final ExecutorService ownThreads;
    private final Semaphore free;
    private final Set<Job<T>> jobs = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Long> stoppedAt = new CompletableFuture<>();
    private final Thread claimer;
    private volatile CompletableFuture<?> awaited = new CompletableFuture<>();

    private Worker(QueueCalls<T> queue, WorkerOptions options, MessageHandler<T> handler) {
        this.queue = queue;
        this.options = options;
        this.handler = handler;
        mailbox = queue.mailbox();
        free = new Semaphore(options.concurrency());
        ownThreads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat("baton-handler-%d")
                .setDaemon(true)
                .build());
        claimer = new Thread(this::work, "baton-worker-" + mailbox.name);
        claimer.setDaemon(false);
    }

    static <T> Registration start(QueueCalls<T> queue, WorkerOptions options, MessageHandler<T> handler) {
        queue.mailbox().path.requireOpen(queue.mailbox());
        Worker<T> worker = new Worker<>(queue, options, handler);
        queue.queues().workers.add(worker);
        worker.claimer.start();
        return worker;
    }

    void stopClaiming() {
        stoppedAt.complete(System.nanoTime());
        awaited.cancel(false);
        free.release();
    }

    /** A handler may close its own worker, which then neither waits for it nor interrupts it. */
    @Override
    public void close() {
        stopClaiming();
        if (!Thread.currentThread().equals(claimer)) {
            Uninterruptibles.joinUninterruptibly(claimer, mailbox.path.callTimeout());
        }
        List<Job<T>> others = jobs.stream().filter(job -> !job.runsHere()).toList();
        long left = options.gracePeriod().toNanos() - (System.nanoTime() - stoppedAt.join());
        if (!haveEnded(others, left)) {
            others.forEach(Job::abandon);
            haveEnded(others, mailbox.path.callTimeout().toNanos());
        }
        ownThreads.shutdown();
        queue.queues().workers.remove(this);
    }

    private boolean haveEnded(List<Job<T>> some, long nanos) {
        try {
            Uninterruptibles.getUninterruptibly(Steps.all(Lists.transform(some, job -> job.ended)), nanos, NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    private boolean isStopped() {
        return stoppedAt.isDone() || mailbox.path.isClosing();
    }

    private void work() {
        boolean warned = false;
        while (!isStopped()) {
            free.acquireUninterruptibly();
            free.release();
            try {
                pause(isStopped() ? Duration.ZERO : round(Math.min(free.availablePermits(), Checks.MOST_ITEMS)));
                warned = false;
            } catch (RuntimeException | Error e) {
                if (!warned && !isStopped()) {
                    LOG.warn("The worker on {} cannot take messages, and goes on trying", mailbox, e);
                }
                warned = true;
                pause(PAUSE);
            }
        }
    }

    /** Starts up to so many messages, and returns how long the pace has it wait. Only a message costs a permit. */
    private Duration round(int room) {
        RateLimiter pace = options.pace().orElse(null);
        int wanted = room;
        if (pace != null) {
            Decision ahead = pace.peek(mailbox.name);
            if (!ahead.allowed()) {
                return ahead.retryAfter();
            }
            wanted = (int) Longs.constrainToRange(ahead.remaining(), 1, room);
        }
        Deque<Delivered<T>> claimed =
                new ArrayDeque<>(queue.open(await(queue.polls(wanted, POLL).get())));
        try {
            Duration wait = pace == null || claimed.isEmpty()
                    ? Duration.ZERO
                    : pace.tryAcquire(mailbox.name, claimed.size()).retryAfter();
            while (wait.isZero() && !claimed.isEmpty() && !isStopped()) {
                run(claimed.remove());
            }
            return wait;
        } finally {
            mailbox.giveBack(claimed.stream().map(delivery -> delivery.stored).toList());
        }
    }

    private void run(Delivered<T> delivery) {
        free.acquireUninterruptibly();
        Job<T> job = new Job<>(delivery, handler, free::release);
        jobs.add(job);
        Handover.when(job.ended, () -> jobs.remove(job));
        job.start(options.executor().orElse(ownThreads));
    }

    private void pause(Duration time) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        if (!time.isZero() && !isStopped()) {
            Handover.when(over, mailbox.path.timers().after(time.toNanos(), () -> over.complete(true))::cancel);
            // The timers of a closed client never fire.
            await(over.completeOnTimeout(true, POLL.toMillis(), MILLISECONDS).exceptionally(cancelled -> false), over);
        }
    }

    private <R> R await(CompletableFuture<R> answer) {
        return await(answer, answer);
    }

    private <R> R await(CompletableFuture<R> answer, CompletableFuture<?> toCancel) {
        awaited = toCancel;
        if (isStopped()) {
            toCancel.cancel(false);
        }
        return answer.join();
    }
}
