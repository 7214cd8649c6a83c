package dev.baton.bench;

import static com.google.common.base.Verify.verify;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.counter.Order;
import dev.baton.limit.Limit;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkerOptions;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Ten minutes of every kind of work at a steady pace, to show that nothing piles up. */
final class Soak {
    private static final int MINUTES = 10;

    private Soak() {}

    static List<Table> run(Plan plan) {
        Table table = new Table("soak", "minute", "operations", "heap MB", "threads", "connections", "keys");
        try (Bed bed = new Bed(plan.layout())) {
            List<Baton> clients = Bed.DRIVERS.stream().map(bed::baton).toList();
            clients.get(0).inventory("shop").restock("hat", Long.MAX_VALUE);
            clients.forEach(client -> client.queue("jobs", PayloadCodec.utf8())
                    .work(WorkerOptions.defaults().withConcurrency(2), delivery -> {}));
            // Receipts are keys, so the key count can be steady only if the pace is.
            var pace = com.google.common.util.concurrent.RateLimiter.create(100);
            AtomicLong ids = new AtomicLong();
            for (int minute = 1; minute <= MINUTES; minute++) {
                Crowd.run(6, ofMillis(plan.sized(60_000)), thread -> {
                    pace.acquire();
                    mix(clients.get(thread % clients.size()), "n" + ids.incrementAndGet());
                });
                table.add(
                        minute,
                        ids.get(),
                        Footprint.heap() / 1e6,
                        Thread.getAllStackTraces().size(),
                        bed.info("connected_clients:"),
                        bed.info("db0:keys="));
                System.err.println("soak: minute " + minute);
            }
            verify(clients.get(0).counter("total").get() == ids.get());
        }
        return List.of(table);
    }

    private static void mix(Baton client, String id) {
        verify(client.lock(id).acquire().release()
                && client.lock("hot").acquire().release());
        verify(client.limiter("api", Limit.slidingWindow(5, ofSeconds(5)))
                .tryAcquire(id)
                .allowed());
        client.counter("total").add(1);
        client.inventory("shop").withRetention(ofSeconds(5)).deduct(Order.of(id, id, "hat", 1));
        client.queue("jobs", PayloadCodec.utf8()).send(id);
    }
}
