package dev.baton.jedis;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The daemon threads of one backend. */
final class Threads {
    private static final long JOIN_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Set<Thread> started = ConcurrentHashMap.newKeySet();

    synchronized void start(String job, Runnable work) {
        started.removeIf(thread -> !thread.isAlive());
        Thread thread = new Thread(null, work, "baton-jedis-" + job, 0, false);
        thread.setDaemon(true);
        thread.start();
        started.add(thread);
    }

    /** Waits for them to end, though not for long: a name lookup or a wrapped client's connect cannot be stopped. */
    void join() {
        long deadline = System.nanoTime() + JOIN_NANOS;
        try {
            for (Thread thread : started) {
                if (thread != Thread.currentThread()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
