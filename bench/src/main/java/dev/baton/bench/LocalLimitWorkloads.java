package dev.baton.bench;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.optimization.DelayParameters;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The workloads in which a limiter answers in its own process. The first release cannot, and so does not take part. */
final class LocalLimitWorkloads {
    private static final String SUBJECT = "user:0";
    private static final long PREFETCHED = 1000;
    private static final Duration AT_MOST = ofMillis(100);

    /** More than 64 threads can spend. */
    private static final long PERMITS_A_SECOND = 500_000_000;

    private static final Duration NEVER_REFILLED = ofDays(1);

    private LocalLimitWorkloads() {}

    /** One subject that always has permits, which are taken from the server a thousand at a time. */
    static Workload prefetched() {
        return new Workload(
                "limit-local",
                BatonJob.MOST_THREADS,
                1,
                Map.of("Bucket4j", 10.0),
                BatonJob.PREFETCHED_LIMIT,
                bed -> List.of(delaying(bed)));
    }

    /** One subject that is over its limit. */
    static Workload denied() {
        return new Workload(
                "limit-denied",
                BatonJob.MOST_THREADS,
                1,
                Map.of("Bucket4j", 20.0),
                BatonJob.DENYING_LIMIT,
                bed -> List.of(denying(
                        "Bucket4j, batching",
                        LimitPeers.bucket4j(bed, 1, NEVER_REFILLED, true).apply(SUBJECT))));
    }

    static Contender prefetching(String name, Baton baton) {
        RateLimiter limiter = baton.limiter(name, Limit.tokenBucket(PERMITS_A_SECOND, ofSeconds(1)))
                .withPrefetch(PREFETCHED, AT_MOST);
        return new Contender(name, thread -> verify(limiter.tryAcquire(SUBJECT).allowed()));
    }

    static Contender denyingLocally(String name, Baton baton) {
        RateLimiter limiter =
                baton.limiter(name, Limit.tokenBucket(1, NEVER_REFILLED)).withLocalDenials(AT_MOST);
        return denying(name, () -> limiter.tryAcquire(SUBJECT).allowed());
    }

    private static Contender denying(String name, BooleanSupplier tryAcquire) {
        verify(tryAcquire.getAsBoolean());
        return new Contender(name, thread -> verify(!tryAcquire.getAsBoolean()));
    }

    private static Contender delaying(Bed bed) {
        BucketConfiguration limit = BucketConfiguration.builder()
                .addLimit(each -> each.capacity(PERMITS_A_SECOND).refillGreedy(PERMITS_A_SECOND, ofSeconds(1)))
                .build();
        Bucket bucket = bed.bucket4j()
                .builder()
                .withOptimization(Optimizations.delaying(new DelayParameters(PREFETCHED, AT_MOST)))
                .build(("b4j:" + SUBJECT).getBytes(UTF_8), () -> limit);
        return new Contender("Bucket4j, delaying", thread -> verify(bucket.tryConsume(1)));
    }
}
