package dev.baton.core.async;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The threads that a client's workers share, for as long as it has any. One keeps the JVM alive. The others come and go
 * with the work, and are daemons, so that a handler which ignores its interrupt cannot hold the JVM up.
 */
final class HandlerThreads implements Environment.Threads {
    private static final long IDLE_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final ExecutorService pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            new ThreadFactoryBuilder()
                    .setNameFormat("baton-handler-%d")
                    .setDaemon(true)
                    .build());

    private final RelayExecutor relay = new RelayExecutor(pool);

    private HandlerThreads() {}

    static HandlerThreads start() {
        HandlerThreads threads = new HandlerThreads();
        Thread keepAlive = new Thread(() -> Uninterruptibles.awaitUninterruptibly(threads.closed), "baton-workers");
        keepAlive.setDaemon(false);
        keepAlive.start();
        return threads;
    }

    /** Starts the task without waiting for any other to end. */
    @Override
    public void execute(Runnable task) {
        relay.execute(task);
    }

    @Override
    public void close() {
        pool.shutdown();
        closed.countDown();
    }
}
