package dev.baton.bench;

import static java.util.Comparator.comparingLong;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import dev.baton.Baton;
import dev.baton.console.Console;
import dev.baton.lua.Script;
import dev.baton.tck.server.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Times every sort of page of the console on a full server, and how long its calls hold that server. A cold page is a new
 * console's first. A warm one is read from the server again, but finds the walk over the keys done.
 */
final class ConsoleLoad {
    private static final String CALLS = "cmdstat_(?:evalsha|eval|scan):calls=";
    private static final Pattern CALL = Pattern.compile("(?i)evalsha|eval|scan");

    /** Quicker calls are only counted. */
    private static final int SHORTEST_LOGGED_MICROS = 100;

    private static final int MOST_LOGGED = 100_000;
    private static final int MOST_ROUNDS = 3;
    private static final int MANY_TABS = 50;
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final List<String> OPEN_PAGES = List.of("", "queue?name=mail", "limiter?name=api");

    private final Plan plan;
    private final Bed bed;
    private final Baton client;
    private final List<LoggedCall> loggedCalls = new ArrayList<>();
    private double calls;
    private double slowestColdMillis;

    private record LoggedCall(long micros, String operation) {
        static final LoggedCall QUICK = new LoggedCall(SHORTEST_LOGGED_MICROS, "");
    }

    private ConsoleLoad(Plan plan, Bed bed) {
        this.plan = plan;
        this.bed = bed;
        client = bed.baton("jedis");
    }

    static List<Table> run(Plan plan) {
        try (Bed bed = new Bed(plan.layout())) {
            System.err.println("console: filling");
            ConsoleData data = new ConsoleData(bed.baton("jedis"), plan);
            data.fill();
            bed.removeReceipts();
            bed.command("CONFIG", "SET", "slowlog-log-slower-than", Integer.toString(SHORTEST_LOGGED_MICROS));
            bed.command("CONFIG", "SET", "slowlog-max-len", Integer.toString(MOST_LOGGED));

            System.err.println("console: finding the pages");
            ConsoleLoad load = new ConsoleLoad(plan, bed);
            Table pages = load.timePages(ConsolePages.find(load.newConsole()));
            List<Table> tables = List.of(pages, load.summary(pages.rows.size()), load.compareTabs());
            data.release();
            return tables;
        }
    }

    private Table timePages(Map<String, String> addresses) {
        Table table = new Table(
                "console pages", "page", "cold ms", "warm ms", "calls, cold", "longest call ms", "which call", "whole");
        // Finding the pages has shown that they all answer.
        Pattern chosen = Pattern.compile(plan.smoke() ? "limit-subject" : plan.only());
        addresses.forEach((sort, address) -> {
            if (chosen.matcher(sort).find()) {
                timePage(table, sort.isEmpty() ? "overview" : sort, address);
            }
        });
        return table;
    }

    private void timePage(Table table, String sort, String address) {
        List<Double> cold = new ArrayList<>();
        List<Double> warm = new ArrayList<>();
        List<Double> coldCalls = new ArrayList<>();
        boolean isWhole = true;
        bed.command("SLOWLOG", "RESET");
        double callsAtStart = bed.info(CALLS);
        for (int round = 0; round < Math.min(MOST_ROUNDS, plan.rounds()); round++) {
            Console console = newConsole();
            double callsBefore = bed.info(CALLS);
            Stopwatch watch = Stopwatch.createStarted();
            isWhole &= !ConsolePages.read(console, address).contains("Still looking");
            cold.add(millis(watch));
            coldCalls.add(bed.info(CALLS) - callsBefore);
            watch.reset().start();
            // Another address, since the same one would come from the console's cache.
            ConsolePages.read(console, address + (address.contains("?") ? "&" : "?") + "again=1");
            warm.add(millis(watch));
        }
        calls += bed.info(CALLS) - callsAtStart;
        List<LoggedCall> logged = readSlowLog();
        loggedCalls.addAll(logged);
        LoggedCall longest = longest(logged, 0);
        slowestColdMillis = Math.max(slowestColdMillis, median(cold));
        table.add(
                sort,
                median(cold),
                median(warm),
                Math.round(median(coldCalls)),
                longest.micros / 1e3,
                longest.operation,
                isWhole ? "yes" : "still looking");
    }

    private Table summary(int pages) {
        Table table = new Table(
                "console",
                "messages",
                "subjects",
                "pages",
                "slowest cold ms",
                "calls",
                "p99.9 call ms",
                "longest call ms");
        table.add(
                plan.sized(ConsoleData.MESSAGES),
                plan.sized(ConsoleData.SUBJECTS),
                pages,
                slowestColdMillis,
                Math.round(calls),
                longest(loggedCalls, (long) (calls / 1000)).micros / 1e3,
                longest(loggedCalls, 0).micros / 1e3);
        return table;
    }

    /** The row with no tab has what the clients send by themselves, such as renewals. */
    private Table compareTabs() {
        Table table = new Table("console tabs", "tabs on each of three pages", "calls/s", "server CPU %");
        Duration time = plan.round().multipliedBy(4L * plan.rounds());
        for (int tabs : List.of(0, 1, MANY_TABS)) {
            Console console = newConsole();
            double callsBefore = bed.info(CALLS);
            double cpuBefore = bed.cpuSeconds();
            Stopwatch watch = Stopwatch.createStarted();
            keepOpen(console, tabs, time);
            double seconds = millis(watch) / 1e3;
            table.add(tabs, (bed.info(CALLS) - callsBefore) / seconds, 100 * (bed.cpuSeconds() - cpuBefore) / seconds);
        }
        return table;
    }

    /** Each tab refreshes as the console's script does, and they start one after the other. */
    private void keepOpen(Console console, int tabs, Duration time) {
        Duration pause = plan.smoke() ? time : REFRESH;
        Stopwatch open = Stopwatch.createStarted();
        List<CompletableFuture<?>> running = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        for (int tab = 0; tab < tabs; tab++) {
            Duration start = pause.multipliedBy(tab).dividedBy(tabs);
            OPEN_PAGES.forEach(page -> running.add(CompletableFuture.runAsync(
                    () -> {
                        for (Duration wait = start; open.elapsed().plus(wait).compareTo(time) < 0; wait = pause) {
                            Eventually.sleep(wait);
                            ConsolePages.read(console, page);
                        }
                    },
                    threads)));
        }
        threads.shutdown();
        Eventually.sleep(time);
        running.forEach(CompletableFuture::join);
    }

    private Console newConsole() {
        return Console.builder(client).build();
    }

    private List<LoggedCall> readSlowLog() {
        List<LoggedCall> logged = new ArrayList<>();
        for (List<?> entry : bed.slowLog(MOST_LOGGED)) {
            List<?> words = (List<?>) entry.get(3);
            String command = String.valueOf(words.get(0));
            if (CALL.matcher(command).matches()) {
                String operation = Stream.of(Script.values())
                        .filter(script -> script.digest().equals(words.get(1)))
                        .map(Script::operation)
                        .findAny()
                        .orElse(command.toLowerCase(Locale.ROOT));
                logged.add(new LoggedCall((Long) entry.get(2), operation));
            }
        }
        return logged;
    }

    /** Returns the longest call but so many. */
    private static LoggedCall longest(List<LoggedCall> logged, long skipped) {
        return logged.stream()
                .sorted(comparingLong(LoggedCall::micros).reversed())
                .skip(skipped)
                .findFirst()
                .orElse(LoggedCall.QUICK);
    }

    private static double millis(Stopwatch watch) {
        return watch.elapsed().toNanos() / 1e6;
    }

    private static double median(List<Double> values) {
        return Quantiles.median().compute(values);
    }
}
