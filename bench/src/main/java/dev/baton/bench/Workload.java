package dev.baton.bench;

import dev.baton.DataLoss;
import java.util.ArrayList;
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
        String name,
        int threads,
        int clients,
        Map<String, Double> targets,
        BatonJob job,
        Function<Bed, List<Contender>> peers) {
    static List<Workload> all() {
        return List.of(
                new Workload(
                        "lock-free-1",
                        1,
                        1,
                        Map.of("floor", 0.55, Contender.FIRST_RELEASE, 1.25),
                        BatonJob.OWN_LOCKS,
                        bed -> LockPeers.free(bed, 1)),
                new Workload(
                        "lock-free-64",
                        64,
                        1,
                        Map.of("Spring", 2.0, Contender.FIRST_RELEASE, 2.4),
                        BatonJob.OWN_LOCKS,
                        bed -> LockPeers.free(bed, 64)),
                new Workload(
                        "lock-hot",
                        32,
                        BatonJob.LOCK_CLIENTS,
                        Map.of("Spring", 1.25, Contender.FIRST_RELEASE, 1.1),
                        BatonJob.HOT_LOCK,
                        LockPeers::hot),
                new Workload(
                        "limit-hot",
                        64,
                        1,
                        Map.of("Bucket4j", 1.1, Contender.FIRST_RELEASE, 1.0),
                        BatonJob.HOT_LIMIT,
                        bed -> LimitPeers.of(bed, 1)),
                new Workload(
                        "limit-spread",
                        64,
                        1,
                        Map.of("Bucket4j", 2.5, Contender.FIRST_RELEASE, 2.3),
                        BatonJob.SPREAD_LIMIT,
                        bed -> LimitPeers.of(bed, BatonJob.SPREAD_SUBJECTS)),
                LocalLimitWorkloads.prefetched(),
                LocalLimitWorkloads.denied(),
                new Workload(
                        "counter-hot",
                        64,
                        1,
                        Map.of("RAtomicLong", 4.0, Contender.FIRST_RELEASE, 1.5),
                        BatonJob.COUNTER,
                        DataPeers::counter),
                new Workload(
                        "stock-hot",
                        64,
                        1,
                        Map.of("plain script", 1.5, Contender.FIRST_RELEASE, 2.0),
                        BatonJob.STOCK,
                        DataPeers::stock),
                StockJournalCost.workload(1),
                StockJournalCost.workload(BatonJob.MOST_THREADS),
                JournalCost.workload(1),
                JournalCost.workload(BatonJob.MOST_THREADS),
                new Workload(
                        "queue",
                        32,
                        1,
                        Map.of("RDelayedQueue", 2.5, Contender.FIRST_RELEASE, 1.6),
                        BatonJob.QUEUE,
                        DataPeers::queue));
    }

    /** Returns who takes part: Baton on each driver, each followed by its twin, and then the peers. */
    List<Contender> field(Bed bed, Plan plan) {
        List<Contender> field = new ArrayList<>();
        for (String driver : plan.drivers()) {
            field.add(job.on("b-" + driver, () -> bed.baton(driver)).named(Contender.BATON + driver));
            if (job == BatonJob.HOT_LIMIT) {
                field.add(
                        AsynchronousLimit.on("a-" + driver, bed.baton(driver)).named(Contender.ASYNCHRONOUS + driver));
            }
            if (plan.layout() == Bed.Layout.REPLICATED) {
                field.add(job.on("o-" + driver, () -> bed.baton(driver, DataLoss.ON_FAILOVER))
                        .named(Contender.OPTED_OUT + driver));
            } else if (job.isInFirstRelease()) {
                plan.firstRelease()
                        .ifPresent(release -> field.add(release.contender(job, "f-" + driver, bed, driver)
                                .named(Contender.FIRST_RELEASE + driver)));
            }
        }
        // With a replica, a peer is a fair match only if it waits for that too, as Redisson's locks do.
        peers.apply(bed).stream()
                .filter(peer ->
                        plan.layout() != Bed.Layout.REPLICATED || peer.name().equals("RLock"))
                .filter(peer -> !plan.brief() || isNamedByATarget(peer, plan))
                .forEach(field::add);
        return field;
    }

    private boolean isNamedByATarget(Contender peer, Plan plan) {
        return switch (plan.layout()) {
            case LOOPBACK ->
                targets.keySet().stream()
                        .anyMatch(kind -> peer.name().startsWith(kind.equals("floor") ? "floor on jedis" : kind));
            case REPLICATED -> true;
            case DELAYED, CLUSTER -> false;
        };
    }
}
