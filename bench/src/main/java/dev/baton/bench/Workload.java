package dev.baton.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A job that Baton and its peers race at.
 *
 * @param clients thread {@code n} belongs to client {@code n % clients}
 * @param targets by the start of a peer's name, how many times as fast as the best such peer Baton means to be
 */
record Workload(
        String name, int threads, int clients, Map<String, Double> targets, Function<Bed, List<Contender>> field) {
    static List<Workload> all() {
        return List.of(
                new Workload(
                        "lock-free-1", 1, 1, Map.of("floor", 0.85, "RLock", 1.5), bed -> LockContenders.free(bed, 1)),
                new Workload(
                        "lock-free-64",
                        64,
                        1,
                        Map.of("RLock", 3.0, "Spring", 1.25),
                        bed -> LockContenders.free(bed, 64)),
                new Workload(
                        "lock-hot",
                        32,
                        LockContenders.CLIENTS,
                        Map.of("RLock", 2.5, "Redisson fair", 4.0, "Spring", 1.4),
                        LockContenders::hot),
                new Workload(
                        "limit-hot",
                        64,
                        1,
                        Map.of("RRateLimiter", 7.0, "Bucket4j", 1.5),
                        bed -> LimitContenders.of(bed, 1)),
                new Workload(
                        "limit-spread",
                        64,
                        1,
                        Map.of("RRateLimiter", 1.4, "Bucket4j", 1.4),
                        bed -> LimitContenders.of(bed, 10_000)),
                new Workload("counter-hot", 64, 1, Map.of("RAtomicLong", 3.0), DataContenders::counter),
                new Workload("stock-hot", 64, 1, Map.of("plain script", 1.5), DataContenders::stock),
                new Workload("queue", 32, 1, Map.of("RDelayedQueue", 3.0), DataContenders::queue));
    }
}
