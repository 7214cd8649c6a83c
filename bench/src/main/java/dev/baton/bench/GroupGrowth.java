package dev.baton.bench;

import static com.google.common.base.Verify.verify;

import dev.baton.Registration;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import dev.baton.tck.server.Eventually;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Claims from a queue of many ordered groups, and from one with a tenth of the groups and messages, on two servers in
 * turn. Then it has the scripts do their largest steps, to show how long the server is held up.
 */
final class GroupGrowth {
    private static final int GROUPS = 100_000;
    private static final int MESSAGES_IN_A_GROUP = 10;
    private static final int MOST_AT_ONCE = 250;
    private static final int HANDLERS = 100;

    /** A prime that divides no count of groups. It scatters the turns over the names, as real traffic does. */
    private static final long STRIDE = 7919;

    private static final String SCRIPT_MICROS = "cmdstat_evalsha:calls=\\d+,usec=";
    private static final String SLOW_SCRIPT_MICROS = "latency_percentiles_usec_evalsha:.*p99.9=";

    private final Bed bed;
    private final int groups;
    private final WorkQueue<String> queue;
    private final Histogram claims = new Histogram(3);
    private double scriptMicros;

    private GroupGrowth(Bed bed, int groups) {
        this.bed = bed;
        this.groups = groups;
        queue = bed.baton("jedis")
                .queue("jobs", PayloadCodec.utf8(), QueueOptions.defaults().withGroupConcurrency(1));
        List<Message<String>> oneForEach = IntStream.range(0, groups)
                .mapToObj(i -> job("tenant:" + i * STRIDE % groups))
                .toList();
        for (int i = 0; i < MESSAGES_IN_A_GROUP; i++) {
            queue.offerAll(oneForEach);
        }
    }

    static List<Table> run(Plan plan) {
        Table table = new Table(
                "groups",
                "groups",
                "messages",
                "p50 µs/claim",
                "× the smaller",
                "script µs/message",
                "p99.9 script µs, largest steps",
                "server MB");
        try (Bed smallBed = new Bed(Bed.Layout.LOOPBACK);
                Bed largeBed = new Bed(Bed.Layout.LOOPBACK)) {
            System.err.println("groups: filling");
            GroupGrowth small = new GroupGrowth(smallBed, plan.sized(GROUPS / 10));
            List<GroupGrowth> sides = List.of(small, new GroupGrowth(largeBed, plan.sized(GROUPS)));
            Duration half = plan.round().dividedBy(2);
            for (int round = -Math.min(2, plan.warmUps()); round < plan.rounds(); round++) {
                for (GroupGrowth side : sides) {
                    side.claimOneByOne(half, round >= 0);
                }
            }
            for (GroupGrowth side : sides) {
                side.bed.removeReceipts();
                double memory = side.bed.memory();
                table.add(
                        side.groups,
                        side.queue.stats().ready(),
                        side.medianClaim() / 1e3,
                        side.medianClaim() / small.medianClaim(),
                        side.scriptMicros / side.claims.getTotalCount(),
                        side.slowScriptInLargestSteps(half.multipliedBy(plan.rounds())),
                        memory / 1e6);
            }
        }
        return List.of(table);
    }

    /** Each message is replaced, so the size stays. The scripts' time is that of its claim, acknowledgement and send. */
    private void claimOneByOne(Duration time, boolean counts) {
        double before = bed.info(SCRIPT_MICROS);
        Crowd.run(1, time, thread -> {
            long start = System.nanoTime();
            Delivery<String> delivery = queue.poll().orElseThrow();
            if (counts) {
                claims.recordValue(System.nanoTime() - start);
            }
            verify(delivery.ack());
            queue.offer(successorOf(delivery));
        });
        scriptMicros += counts ? bed.info(SCRIPT_MICROS) - before : 0;
    }

    private double medianClaim() {
        return claims.getValueAtPercentile(50);
    }

    private double slowScriptInLargestSteps(Duration time) {
        bed.command("CONFIG", "RESETSTAT");
        Crowd.run(1, time.dividedBy(2), thread -> {
            List<Delivery<String>> batch = queue.pollBatch(MOST_AT_ONCE, Duration.ZERO);
            batch.stream().map(each -> each.async().ack()).toList().forEach(ack -> verify(ack.join()));
            queue.offerAll(batch.stream().map(GroupGrowth::successorOf).toList());
            verify(!queue.groups(MOST_AT_ONCE).items().isEmpty());
        });
        Registration worker =
                queue.work(WorkerOptions.defaults().withConcurrency(HANDLERS), each -> queue.offer(successorOf(each)));
        Eventually.sleep(time.dividedBy(2));
        worker.close();
        return bed.info(SLOW_SCRIPT_MICROS);
    }

    private static Message<String> successorOf(Delivery<String> delivery) {
        return job(delivery.group().orElseThrow());
    }

    private static Message<String> job(String group) {
        return Message.of("job").withGroup(group);
    }
}
