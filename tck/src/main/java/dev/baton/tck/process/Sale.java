package dev.baton.tck.process;

import static dev.baton.limit.Limit.slidingWindow;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.baton.Baton;
import dev.baton.counter.DistributedCounter;
import dev.baton.limit.Decision;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Several sellers work on one lock, limiter, counter and queue. Each writes a log, and the logs must add up. */
public final class Sale {
    private static final String NAME = "sale";
    private static final int ROUNDS = 40;
    private static final int PERMITS = 50;

    private Sale() {}

    /** Does one seller's share, and returns its log. */
    public static List<String> sell(Baton client) {
        List<String> log = new ArrayList<>();
        DistributedCounter sold = client.counter(NAME);
        RateLimiter limiter = client.limiter(NAME, slidingWindow(PERMITS, ofDays(1)));
        WorkQueue<String> orders = client.queue(NAME, PayloadCodec.utf8());
        for (int round = 0; round < ROUNDS; round++) {
            long number;
            try (Lease lease = client.lock(NAME).acquire()) {
                // A read and then a write, so that only the lock keeps the numbers apart.
                number = sold.get();
                sold.set(number + 1);
                log.add("sold " + number + " " + lease.fencingToken());
            }
            Decision decision = limiter.tryAcquire("everyone");
            if (decision.allowed()) {
                log.add("allowed " + decision.remaining());
            }
            orders.send(Long.toString(number));
            Delivery<String> order = orders.poll(ofSeconds(10)).orElseThrow();
            if (order.ack()) {
                log.add("shipped " + order.payload());
            }
        }
        return log;
    }

    /** Checks the logs of two or more sellers. */
    public static void check(List<List<String>> logs) {
        List<Long> numbers =
                LongStream.range(0, (long) ROUNDS * logs.size()).boxed().toList();
        assertThat(column(logs, "sold", 1)).as("the numbers sold").isEqualTo(numbers);
        assertThat(column(logs, "sold", 2)).as("their tokens").isSorted().doesNotHaveDuplicates();
        assertThat(column(logs, "shipped", 1)).as("the numbers shipped").isEqualTo(numbers);
        assertThat(column(logs, "allowed", 1)).as("the permits remaining").isEqualTo(numbers.subList(0, PERMITS));
    }

    private static List<Long> column(List<List<String>> logs, String event, int index) {
        return logs.stream()
                .flatMap(List::stream)
                .map(Splitter.on(' ')::splitToList)
                .filter(words -> words.get(0).equals(event))
                .sorted(Comparator.comparing(words -> Long.valueOf(words.get(1))))
                .map(words -> Long.valueOf(words.get(index)))
                .toList();
    }
}
