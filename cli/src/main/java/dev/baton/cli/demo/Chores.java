package dev.baton.cli.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.Registration;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the shop does again and again, and what it has to undo when it closes. */
final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    /** What a queue that is left paused grows to. */
    private static final int QUEUE_CAPACITY = 2000;

    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("baton-demo-%d")
            .setDaemon(true)
            .build());
    private final Deque<Registration> toClose = new ConcurrentLinkedDeque<>();

    @FunctionalInterface
    interface Chore {
        void run() throws InterruptedException;
    }

    /** Does a chore now and after each pause, on a thread of its own. A pause varies by up to a half. */
    void repeat(Duration pause, Chore chore) {
        threads.execute(() -> {
            try {
                while (!threads.isShutdown()) {
                    tryOnce(chore);
                    MILLISECONDS.sleep(Chance.around(pause).toMillis());
                }
            } catch (InterruptedException closing) {
                // The shop is closing.
            }
        });
    }

    /** The server may be down, or someone may have taken a lock away in the console. The shop goes on. */
    private static void tryOnce(Chore chore) throws InterruptedException {
        try {
            chore.run();
        } catch (BatonException e) {
            LOG.debug("A chore of the demo failed", e);
        }
    }

    /** Returns a queue with a capacity, which is deleted when the shop closes. */
    WorkQueue<String> queue(Baton baton, String name, QueueOptions options) {
        WorkQueue<String> queue = baton.queue(name, PayloadCodec.utf8(), options.withCapacity(QUEUE_CAPACITY));
        closeLater(queue::delete);
        return queue;
    }

    /** Starts a worker that stops at once when the shop closes. */
    void work(WorkQueue<String> queue, int handlers, MessageHandler<String> handler) {
        closeLater(queue.work(promptWorker(handlers), handler));
    }

    static WorkerOptions promptWorker(int handlers) {
        return WorkerOptions.defaults().withConcurrency(handlers).withGracePeriod(Duration.ZERO);
    }

    void closeLater(Registration registration) {
        toClose.push(registration);
    }

    /** Ends the chores, and then closes the rest, the newest first. */
    void close() {
        threads.shutdownNow();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, TIME_TO_STOP)) {
            LOG.warn("Some of the demo's chores have not stopped");
        }
        try {
            toClose.forEach(Registration::close);
        } catch (BatonException e) {
            LOG.warn("The demo leaves some of its keys behind: {}", e.getMessage());
        }
    }
}
