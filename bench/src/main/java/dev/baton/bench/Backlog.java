package dev.baton.bench;

import static com.google.common.base.Verify.verify;

import dev.baton.Baton;
import dev.baton.Registration;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;

/**
 * A queue that is filled, and then drained by a worker whose handler does nothing. It uses only what every release has,
 * and shows only the JDK's types, so that {@link OtherRelease} can run it.
 */
public final class Backlog implements IntToDoubleFunction, AutoCloseable {
    private final Baton baton;
    private final WorkQueue<String> queue;
    private final WorkerOptions options;

    /** Connects a client of its own. */
    public Backlog(String uri, String name, Integer concurrency) {
        baton = Baton.connect(uri);
        queue = baton.queue(name, PayloadCodec.utf8());
        options = WorkerOptions.defaults().withConcurrency(concurrency);
    }

    /** Sends so many messages, and returns the seconds that a new worker takes to handle and acknowledge them. */
    @Override
    public double applyAsDouble(int messages) {
        queue.offerAll(Collections.nCopies(messages, Message.of("job")));
        AtomicInteger left = new AtomicInteger(messages);
        CompletableFuture<Boolean> handled = new CompletableFuture<>();
        long start = System.nanoTime();
        Registration worker = queue.work(options, delivery -> {
            if (left.decrementAndGet() == 0) {
                handled.complete(true);
            }
        });
        handled.orTimeout(5, TimeUnit.MINUTES).join();
        worker.close();
        double seconds = (System.nanoTime() - start) / 1e9;
        verify(left.get() == 0 && queue.stats().ready() + queue.stats().inFlight() == 0);
        return seconds;
    }

    @Override
    public void close() {
        baton.close();
    }
}
