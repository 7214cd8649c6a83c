package dev.baton.bench;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Threads that each repeat a job as fast as it lets them. */
final class Crowd {
    private Crowd() {}

    /** Returns each thread's latencies in nanoseconds, or throws what a job threw. */
    static List<Histogram> run(int threads, Duration time, Contender.Job job) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        CompletableFuture<Long> end = new CompletableFuture<>();
        try {
            List<Future<Histogram>> results = IntStream.range(0, threads)
                    .mapToObj(thread -> pool.submit(() -> {
                        Histogram latency = new Histogram(2);
                        long until = end.join();
                        long before = System.nanoTime();
                        do {
                            job.run(thread);
                            long after = System.nanoTime();
                            latency.recordValue(after - before);
                            before = after;
                        } while (before < until);
                        return latency;
                    }))
                    .toList();
            end.complete(System.nanoTime() + time.toNanos());
            return results.stream().map(Futures::getUnchecked).toList();
        } finally {
            pool.shutdownNow();
        }
    }
}
