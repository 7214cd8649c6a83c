package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.baton.core.call.Handover;
import dev.baton.core.call.Timers;
import dev.baton.queue.MessageHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One delivery in a worker's hands. It keeps the message hidden until the handler's outcome has reached the server. */
final class Job<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);
    private static final long RETRY_PAUSE = MILLISECONDS.toNanos(500);

    /** Completes once the delivery is settled, or given up. */
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private final Delivered<T> delivery;
    private final MessageHandler<T> handler;
    private final Runnable onFree;
    private final Timers timers;
    private final Duration visibility;
    private volatile Timers.@Nullable Timer extension;
    private @Nullable Thread thread;

    /** Whether the outcome is decided, by the handler or by giving up on it. */
    private boolean decided;

    Job(Delivered<T> delivery, MessageHandler<T> handler, Runnable onFree) {
        this.delivery = delivery;
        this.handler = handler;
        this.onFree = onFree;
        timers = delivery.mailbox.path.timers();
        visibility = delivery.mailbox.options.visibilityTimeout();
    }

    void start(Executor executor) {
        extendAfter(visibility.toNanos() / 3);
        Handover.when(ended, () -> requireNonNull(extension).cancel());
        try {
            executor.execute(this::run);
        } catch (RuntimeException | Error e) {
            abandon();
            onFree.run();
            throw e;
        }
    }

    synchronized boolean runsHere() {
        return Thread.currentThread().equals(thread);
    }

    /** Interrupts a handler that has not ended, and gives its message back. */
    void abandon() {
        synchronized (this) {
            if (decided) {
                return;
            }
            decided = true;
            if (thread != null) {
                thread.interrupt();
            }
        }
        Handover.when(delivery.mailbox.giveBack(List.of(delivery.stored)), () -> ended.complete(false));
    }

    private void run() {
        synchronized (this) {
            if (decided) {
                return;
            }
            thread = Thread.currentThread();
        }
        Throwable failure = null;
        try {
            handler.handle(delivery);
        } catch (Exception | Error e) {
            failure = e;
        }
        synchronized (this) {
            thread = null;
            if (decided) {
                Thread.interrupted();
                return;
            }
            decided = true;
        }
        if (failure != null) {
            LOG.warn("The handler failed on {}", delivery, failure);
        }
        settle(failure == null ? null : failure.toString(), timers.now() + visibility.toNanos());
        onFree.run();
    }

    /** A settlement that fails is sent again, for one visibility timeout. */
    private void settle(@Nullable String error, long pointless) {
        CompletableFuture<Boolean> settlement = delivery.settlement().orElse(null);
        if (settlement == null) {
            settlement = error == null ? delivery.finish() : delivery.direct.retry(error);
        }
        Handover.when(settlement, ended::complete, failure -> {
            if (timers.now() < pointless) {
                timers.after(RETRY_PAUSE, () -> settle(error, pointless));
            } else {
                ended.complete(false);
            }
        });
    }

    private void extendAfter(long nanos) {
        extension = timers.after(nanos, () -> {
            if (!ended.isDone() && !delivery.isSettled()) {
                extendAfter(visibility.toNanos() / 3);
                delivery.direct.extend(visibility);
            }
        });
    }
}
