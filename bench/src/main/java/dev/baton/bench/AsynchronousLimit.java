package dev.baton.bench;

import static com.google.common.base.Verify.verify;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The job of limit-hot through the asynchronous API. Each thread keeps several calls in flight, and waits for them all. */
final class AsynchronousLimit {
    private static final int CALLS_AT_ONCE = 16;

    private AsynchronousLimit() {}

    static Contender on(String name, Baton baton) {
        RateLimiter.Async limiter = baton.limiter(name, Limit.tokenBucket(BatonJob.PERMITS_A_SECOND, ofSeconds(1)))
                .async();
        Contender.Job job = thread -> {
            List<CompletableFuture<Decision>> calls = Stream.generate(() -> limiter.tryAcquire("user:0"))
                    .limit(CALLS_AT_ONCE)
                    .toList();
            CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)).join();
            calls.forEach(call -> verify(call.join().allowed()));
        };
        return new Contender(name, job, CALLS_AT_ONCE, done -> {});
    }
}
