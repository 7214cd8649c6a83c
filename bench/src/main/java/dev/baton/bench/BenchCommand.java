package dev.baton.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.baton.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line. */
@Command(name = "bench", description = "Measures Baton beside its peers, on servers of its own.", sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    private static final Map<String, Function<Plan, List<Table>>> WORKLOADS = workloads();

    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "lock-free-1, lock-free-64, lock-hot, limit-hot, limit-spread, limit-local, limit-denied, counter-hot, stock-hot, stock-journal-1, stock-journal-64, ledger-1, ledger-64, queue, worker-1, worker-100, groups, console, memory, dedup, wake, growth or soak. Default: all but soak.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--layout",
            description =
                    "loopback (the default), delayed (1 ms more for each round trip), cluster, or replicated (a primary and a replica under sentinels).")
    Bed.Layout layout = Bed.Layout.LOOPBACK;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds after the warm-up. Default: 5.")
    int rounds = 5;

    @Option(names = "--round", paramLabel = "TIME", description = "The length of a round. Default: 1s.")
    Duration round = ofSeconds(1);

    @Option(
            names = "--only",
            paramLabel = "PATTERN",
            description = "Only the contenders, or the console's pages, whose names match.")
    Pattern only = Pattern.compile(".*");

    @Option(names = "--json", paramLabel = "FILE", description = "Write the figures as JSON.")
    @Nullable
    Path json;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw that JSON as SVG.")
    @Nullable
    Path chart;

    @Option(
            names = "--first-release",
            paramLabel = "JAR",
            description = "The first release's baton.jar, to race beside this one. bin/bench gives it.")
    @Nullable
    Path firstRelease;

    @Option(
            names = "--short",
            description =
                    "Race only Jedis and the peers that a target names. By default it leaves out memory, wake and growth.")
    boolean brief;

    @Option(names = "--smoke", description = "Show only that the workloads run.")
    boolean smoke;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    BenchCommand() {}

    /**
     * Runs the benchmark, and exits with 0, or with 1 if a result was wrong, or with 2 for a mistake in the arguments.
     */
    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        return new CommandLine(new BenchCommand())
                .registerConverter(Duration.class, Durations::parse)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args);
    }

    private static Map<String, Function<Plan, List<Table>>> workloads() {
        var all = ImmutableMap.<String, Function<Plan, List<Table>>>builder();
        Workload.all().forEach(workload -> all.put(workload.name(), plan -> Race.run(workload, plan)));
        return all.put("memory", Footprint::memory)
                .put("dedup", BulkDeduplication::run)
                .put("worker-1", plan -> WorkerRace.run(1, plan))
                .put("worker-100", plan -> WorkerRace.run(100, plan))
                .put("groups", GroupGrowth::run)
                .put("console", ConsoleLoad::run)
                .put("wake", Footprint::wake)
                .put("growth", Growth::run)
                .put("soak", Soak::run)
                .buildOrThrow();
    }

    private Collection<String> chosenWorkloads() {
        if (!names.isEmpty()) {
            return names;
        }
        return brief
                ? Workload.all().stream().map(Workload::name).toList()
                : Sets.difference(WORKLOADS.keySet(), Set.of("soak"));
    }

    @Override
    public Integer call() throws IOException {
        if (rounds < 1 || !WORKLOADS.keySet().containsAll(names)) {
            System.err.println(
                    rounds < 1
                            ? "--rounds must be at least 1"
                            : "The workloads are " + String.join(", ", WORKLOADS.keySet()));
            return 2;
        }
        Plan plan = new Plan(
                layout,
                smoke ? 1 : rounds,
                smoke ? ofMillis(50) : round,
                only.pattern(),
                brief,
                smoke,
                Optional.ofNullable(firstRelease).map(OtherRelease::new));
        Map<String, Object> tables = new LinkedHashMap<>();
        for (String name : chosenWorkloads()) {
            for (Table table : requireNonNull(WORKLOADS.get(name)).apply(plan)) {
                System.out.print(table);
                tables.put(table.title, table.rows);
            }
        }
        var gson = new GsonBuilder().setPrettyPrinting().create();
        JsonObject run = gson.toJsonTree(ImmutableMap.of(
                        "layout",
                        layout,
                        "rounds",
                        plan.rounds(),
                        "round",
                        Durations.format(plan.round()),
                        "java",
                        Runtime.version().feature(),
                        "processors",
                        Runtime.getRuntime().availableProcessors(),
                        "tables",
                        tables))
                .getAsJsonObject();
        if (json != null) {
            Files.writeString(json, gson.toJson(run) + "\n");
        }
        if (chart != null) {
            Files.writeString(chart, Chart.svg(run));
        }
        return 0;
    }
}
