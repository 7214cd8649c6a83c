package dev.baton.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Has workers of this release and of the first drain a backlog in turn, round after round. */
final class WorkerRace {
    private static final int FIRST_BACKLOG = 5_000;
    private static final int MOST_WARM_UPS = 8;

    private final String name;
    private final IntToDoubleFunction backlog;
    private final List<Double> rates = new ArrayList<>();
    private int messages;

    private WorkerRace(String name, IntToDoubleFunction backlog, Plan plan) {
        this.name = name;
        this.backlog = backlog;
        messages = plan.sized(FIRST_BACKLOG);
    }

    static List<Table> run(int concurrency, Plan plan) {
        String title = "worker-" + concurrency;
        Table figures = new Table(title, "contender", "messages/s", "spread %", "× the first release");
        try (Bed bed = new Bed(plan.layout())) {
            for (String driver : Bed.DRIVERS) {
                List<WorkerRace> races = field(bed, driver, concurrency, plan);
                System.err.printf("%s: %s%n", title, driver);
                for (int round = -Math.min(MOST_WARM_UPS, plan.warmUps()); round < plan.rounds(); round++) {
                    for (WorkerRace race : races) {
                        race.round(plan, round >= 0);
                    }
                }
                races.forEach(race -> race.report(races.get(races.size() - 1), figures));
            }
        }
        return List.of(figures);
    }

    /** Returns those that take part on one driver, the first release last. */
    private static List<WorkerRace> field(Bed bed, String driver, int concurrency, Plan plan) {
        List<WorkerRace> races = new ArrayList<>();
        String uri = bed.uri(driver);
        if ((Contender.BATON + driver).matches(plan.only())) {
            races.add(new WorkerRace(
                    Contender.BATON + driver, bed.closing(new Backlog(uri, "b-" + driver, concurrency)), plan));
        }
        if (plan.firstRelease().isPresent() && (Contender.FIRST_RELEASE + driver).matches(plan.only())) {
            AutoCloseable backlog = bed.closing((AutoCloseable)
                    plan.firstRelease().get().newInstance(Backlog.class, uri, "f-" + driver, concurrency));
            races.add(new WorkerRace(Contender.FIRST_RELEASE + driver, (IntToDoubleFunction) backlog, plan));
        }
        return races;
    }

    /** Each round's backlog is what the one before would have drained in a round's time. */
    private void round(Plan plan, boolean counts) {
        double rate = messages / backlog.applyAsDouble(messages);
        messages = (int) Math.max(1, rate * plan.round().toMillis() / 1000);
        if (counts) {
            rates.add(rate);
        }
    }

    /** Takes the ratio in each round, and then the median, since the machine's speed changes between rounds. */
    private void report(WorkerRace last, Table table) {
        double rate = Quantiles.median().compute(rates);
        double[] ratios = IntStream.range(0, rates.size())
                .mapToDouble(round -> rates.get(round) / last.rates.get(round))
                .toArray();
        table.add(
                name,
                rate,
                100 * (Collections.max(rates) - Collections.min(rates)) / rate,
                last.name.startsWith(Contender.FIRST_RELEASE)
                        ? Quantiles.median().compute(ratios)
                        : "-");
    }
}
