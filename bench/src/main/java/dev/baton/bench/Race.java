package dev.baton.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Runs a workload's contenders in turn, round after round, so that a change in the machine's mood hits them all. */
final class Race {
    private static final double OF_THE_OPTED_OUT_RATE = 0.7;
    private static final double LOWEST_MEANINGFUL_TARGET = 0.7;

    private final Workload workload;
    private final Bed bed;
    private final Contender contender;
    private final Histogram latency = new Histogram(2);
    private final List<Double> rates = new ArrayList<>();
    private final long[] served;
    private final List<Double> slowScripts = new ArrayList<>();
    private long done;
    private double cpuSeconds;
    private double clientCpuSeconds;

    private Race(Workload workload, Bed bed, Contender contender) {
        this.workload = workload;
        this.bed = bed;
        this.contender = contender;
        served = new long[workload.clients()];
    }

    static List<Table> run(Workload workload, Plan plan) {
        try (Bed bed = new Bed(plan.layout())) {
            List<Race> races = workload.field(bed, plan).stream()
                    .filter(each -> each.name().matches(plan.only()))
                    .map(each -> new Race(workload, bed, each))
                    .toList();
            warmUp(workload, races, plan);
            for (int round = 1; round <= plan.rounds(); round++) {
                System.err.printf("%s: round %d of %d%n", workload.name(), round, plan.rounds());
                races.forEach(race -> race.round(plan.round(), true));
            }
            races.forEach(race -> race.contender.check().accept(race.done));
            Table figures = new Table(
                    workload.name(),
                    "contender",
                    "op/s",
                    "spread %",
                    "p50 ms",
                    "p99 ms",
                    "worst ms",
                    "server µs/op",
                    "client µs/op",
                    "script p99.9 ms",
                    "fairness");
            races.forEach(race -> race.report(figures));
            return List.of(figures, ratios(workload, races, plan));
        }
    }

    /** Goes on until the JIT compiler has all but finished. Among so many threads it can take a core for a minute. */
    private static void warmUp(Workload workload, List<Race> races, Plan plan) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long quiet = plan.round().toMillis() * races.size() / 20;
        long compiling = Long.MAX_VALUE;
        for (int round = 0; round < plan.warmUps() && compiling > quiet; round++) {
            long before = compiler.getTotalCompilationTime();
            races.forEach(race -> race.round(plan.round(), false));
            compiling = compiler.getTotalCompilationTime() - before;
            System.err.printf("%s: warming up, %d ms compiling%n", workload.name(), compiling);
        }
    }

    private void round(Duration time, boolean counts) {
        bed.resetStatistics();
        double cpu = bed.cpuSeconds();
        double clientCpu = ownCpuSeconds();
        long start = System.nanoTime();
        List<Histogram> threads = Crowd.run(workload.threads(), time, contender.job());
        double seconds = (System.nanoTime() - start) / 1e9;
        long operations = contender.operations()
                * threads.stream().mapToLong(Histogram::getTotalCount).sum();
        done += operations;
        if (counts) {
            cpuSeconds += bed.cpuSeconds() - cpu;
            clientCpuSeconds += ownCpuSeconds() - clientCpu;
            bed.slowScriptMillis().ifPresent(slowScripts::add);
            rates.add(operations / seconds);
            for (int thread = 0; thread < threads.size(); thread++) {
                latency.add(threads.get(thread));
                served[thread % served.length] += threads.get(thread).getTotalCount();
            }
        }
    }

    private static double ownCpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    /** Returns how far the fastest round is from the slowest, as a share of the median. */
    private double spread() {
        return (Collections.max(rates) - Collections.min(rates)) / rate();
    }

    private double rate() {
        return Quantiles.median().compute(rates);
    }

    private void report(Table table) {
        long operations = latency.getTotalCount() * contender.operations();
        table.add(
                contender.name(),
                rate(),
                100 * spread(),
                latency.getValueAtPercentile(50) / 1e6,
                latency.getValueAtPercentile(99) / 1e6,
                latency.getMaxValue() / 1e6,
                1e6 * cpuSeconds / operations,
                1e6 * clientCpuSeconds / operations,
                slowScripts.isEmpty() ? "" : Quantiles.median().compute(slowScripts),
                (double) Longs.min(served) / Longs.max(served));
    }

    /**
     * Compares Baton's best driver with the best peer of each kind, or with the floor on the same driver, and each driver
     * with its twins.
     */
    private static Table ratios(Workload workload, List<Race> races, Plan plan) {
        Table table = new Table(workload.name() + " ratios", "comparison", "ratio", "target", "result");
        Map<String, Double> targets = switch (plan.layout()) {
            case LOOPBACK -> workload.targets();
            case REPLICATED -> Map.of("RLock", 1.0);
            case DELAYED, CLUSTER -> Map.of();
        };
        best(races, Contender.BATON)
                .ifPresent(baton -> new TreeMap<>(targets).forEach((kind, target) -> {
                    String peer = kind.equals("floor") ? baton.contender.name().replace("Baton", kind) : kind;
                    best(races, peer).ifPresent(found -> baton.compare(found, target, table));
                }));
        for (String driver : Bed.DRIVERS) {
            best(races, Contender.BATON + driver).ifPresent(baton -> {
                best(races, Contender.FIRST_RELEASE + driver).ifPresent(twin -> baton.checkNotSlower(twin, table));
                // One thread pays a whole round trip to the replica for each write, which it can share with nobody.
                best(races, Contender.OPTED_OUT + driver)
                        .filter(twin -> workload.threads() == BatonJob.MOST_THREADS)
                        .ifPresent(twin -> baton.compare(twin, OF_THE_OPTED_OUT_RATE, table));
            });
        }
        return table;
    }

    private void compare(Race other, double target, Table table) {
        double ratio = Quantiles.median().compute(ratiosTo(other));
        table.add(nameOver(other), ratio, target, ratio >= target ? "met" : "missed");
    }

    /** Allows for noise: the ratio may be as far below 1 as the rounds' lower quartile is below their upper one. */
    private void checkNotSlower(Race other, Table table) {
        Map<Integer, Double> quartiles = Quantiles.quartiles().indexes(1, 2, 3).compute(ratiosTo(other));
        double target = requireNonNull(quartiles.get(1)) / requireNonNull(quartiles.get(3));
        if (target < LOWEST_MEANINGFUL_TARGET) {
            table.add(nameOver(other), requireNonNull(quartiles.get(2)), "", "too uneven to say");
        } else {
            compare(other, target, table);
        }
    }

    /** Returns the ratio in each round, since the machine's speed changes between rounds. */
    private double[] ratiosTo(Race other) {
        return IntStream.range(0, rates.size())
                .mapToDouble(round -> rates.get(round) / other.rates.get(round))
                .toArray();
    }

    private String nameOver(Race other) {
        return contender.name() + " / " + other.contender.name();
    }

    private static Optional<Race> best(List<Race> races, String kind) {
        return races.stream()
                .filter(race -> race.contender.name().startsWith(kind))
                .max(Comparator.comparingDouble(Race::rate));
    }
}
