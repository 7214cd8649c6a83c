package dev.baton.bench;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.baton.counter.BulkDeduplicator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;

/** The time and the server's memory that checking 300,000 URLs takes, beside pipelined {@code SADD}s to a plain set. */
final class BulkDeduplication {
    private static final String PLAIN_SET = "a plain set";

    /** How many URLs the application brings at once. */
    private static final int PAGE = 10_000;

    private BulkDeduplication() {}

    static List<Table> run(Plan plan) {
        List<String> urls = IntStream.range(0, plan.sized(300_000))
                .mapToObj(i -> "https://shop" + i % 997 + ".example.com/catalog/items/" + i + "?from=search")
                .toList();
        Table table = new Table("dedup", "contender", "ms", "MB", "time over the set's", "memory over the set's");
        try (Bed bed = new Bed(plan.layout())) {
            Map<String, ToLongFunction<List<String>>> field = contenders(bed);
            Map<String, List<Double>> millis = new LinkedHashMap<>();
            Map<String, Double> megabytes = new LinkedHashMap<>();
            for (int round = -1; round < plan.rounds(); round++) {
                for (var contender : field.entrySet()) {
                    double before = bed.memory();
                    long start = System.nanoTime();
                    long fresh = Lists.partition(urls, PAGE).stream()
                            .mapToLong(contender.getValue())
                            .sum();
                    double took = (System.nanoTime() - start) / 1e6;
                    megabytes.put(contender.getKey(), (bed.memory() - before) / 1e6);
                    verify(fresh == urls.size()
                            && contender.getValue().applyAsLong(urls.subList(0, Math.min(PAGE, urls.size()))) == 0);
                    if (round >= 0) {
                        millis.computeIfAbsent(contender.getKey(), name -> new ArrayList<>())
                                .add(took);
                    }
                    // FLUSHALL would look to Baton like a server that has lost its data.
                    bed.removeKeys("*urls*");
                }
            }
            double setTime = Quantiles.median().compute(millis.getOrDefault(PLAIN_SET, List.of()));
            double setMemory = megabytes.getOrDefault(PLAIN_SET, Double.NaN);
            millis.forEach((name, rounds) -> {
                double time = Quantiles.median().compute(rounds);
                double memory = megabytes.getOrDefault(name, Double.NaN);
                table.add(name, time, memory, time / setTime, memory / setMemory);
            });
        }
        return List.of(table);
    }

    /** Each returns how many of the URLs were new. */
    private static Map<String, ToLongFunction<List<String>>> contenders(Bed bed) {
        Map<String, ToLongFunction<List<String>>> field = new LinkedHashMap<>();
        UnifiedJedis jedis = bed.jedis();
        field.put(PLAIN_SET, page -> {
            try (AbstractPipeline pipeline = jedis.pipelined()) {
                List<Response<Long>> added =
                        page.stream().map(url -> pipeline.sadd("urls", url)).toList();
                pipeline.sync();
                return added.stream().mapToLong(Response::get).sum();
            }
        });
        for (String driver : Bed.DRIVERS) {
            BulkDeduplicator pages = bed.baton(driver).bulkDeduplicator("urls", Duration.ofDays(1));
            field.put(Contender.BATON + driver, page -> pages.firstSeen(page).size());
        }
        return field;
    }
}
