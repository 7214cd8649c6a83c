package dev.baton.cli;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.Baton;
import dev.baton.BatonException;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Many buyers click at once for a few units. It uses only the API, so it is the same on every backend. */
final class FlashSale {
    private static final String ITEM = "hat";
    private static final int UNITS = 100;
    private static final int BUYERS = 400;
    private static final int CLICKS_EACH = 5;
    private static final int CLICKS_ALLOWED = 3;

    private final Baton baton;
    private final RateLimiter clicks;
    private final Inventory shop;
    private final DistributedCounter invoices;
    private final WorkQueue<String> parcels;

    private final LongAdder throttled = new LongAdder();
    private final LongAdder soldOut = new LongAdder();
    private final List<Long> saleTokens = new CopyOnWriteArrayList<>();
    private final Set<String> ordered = ConcurrentHashMap.newKeySet();
    private final Set<String> shipped = ConcurrentHashMap.newKeySet();

    FlashSale(Baton baton) {
        this.baton = baton;
        clicks = baton.limiter("clicks", Limit.slidingWindow(CLICKS_ALLOWED, Duration.ofMinutes(10)));
        shop = baton.inventory("shop").withRetention(ofMinutes(10));
        invoices = baton.counter("invoices").withExpiry(ofMinutes(10));
        parcels = baton.queue("parcels", PayloadCodec.utf8());
    }

    /** Returns whether all the totals are right. */
    boolean run(PrintWriter out) throws InterruptedException {
        out.printf("%d buyers click %d times each for %d units.%n%n", BUYERS, CLICKS_EACH, UNITS);
        shop.stockIfAbsent(ITEM, UNITS);
        long began = System.nanoTime();
        ExecutorService threads = Executors.newFixedThreadPool(32);
        try {
            CompletableFuture<?> buying = CompletableFuture.allOf(IntStream.range(0, BUYERS * CLICKS_EACH)
                    .mapToObj(click ->
                            CompletableFuture.runAsync(() -> click("buyer-" + click / CLICKS_EACH, click), threads))
                    .toArray(CompletableFuture<?>[]::new));
            ship(buying);
            buying.get();
        } catch (ExecutionException e) {
            throw new BatonException(
                    "The sale broke off: " + requireNonNull(e.getCause()).getMessage(), e);
        } finally {
            threads.shutdownNow();
        }
        long risingTokens = IntStream.range(0, saleTokens.size())
                .filter(sale -> sale == 0 || saleTokens.get(sale) > saleTokens.get(sale - 1))
                .count();
        List<Boolean> checks = List.of(
                check(out, "limiter", "clicks turned away", throttled.sum(), BUYERS * (CLICKS_EACH - CLICKS_ALLOWED)),
                check(out, "inventory", "units sold", ordered.size(), UNITS),
                check(out, "lock", "invoices with a rising fencing token", risingTokens, UNITS),
                check(out, "inventory", "clicks told \"sold out\"", soldOut.sum(), BUYERS * CLICKS_ALLOWED - UNITS),
                check(
                        out,
                        "inventory",
                        "units left",
                        shop.stock(ITEM).orElseThrow().available(),
                        0),
                check(out, "counter", "invoice numbers used", invoices.get(), UNITS),
                check(
                        out,
                        "queue",
                        "orders shipped",
                        shipped.stream().filter(ordered::contains).count(),
                        UNITS));
        boolean right = !checks.contains(false);
        out.printf(
                "%n%s The sale took %d ms.%n",
                right ? "All totals are right." : "SOME TOTALS ARE WRONG.",
                NANOSECONDS.toMillis(System.nanoTime() - began));
        return right;
    }

    private void click(String buyer, int number) {
        if (!clicks.tryAcquire(buyer).allowed()) {
            throttled.increment();
            return;
        }
        String order = "order-" + number;
        if (shop.deduct(Order.of(order, buyer, ITEM, 1)).outcome() != OrderResult.Outcome.APPLIED) {
            soldOut.increment();
            return;
        }
        // Reading the number and then changing it are two calls, so only the lock keeps it from being used twice.
        try (Lease lease = baton.lock("invoicing").acquireWithin(ofMinutes(1))) {
            invoices.set(invoices.get() + 1);
            saleTokens.add(lease.fencingToken());
        }
        ordered.add(order);
        parcels.send(order);
    }

    /** Ships until the buyers are done and the queue is empty. */
    private void ship(CompletableFuture<?> buying) {
        while (true) {
            boolean noMoreOrders = buying.isDone();
            Optional<Delivery<String>> parcel = parcels.poll(Duration.ofMillis(noMoreOrders ? 0 : 50));
            if (parcel.isPresent() && parcel.get().ack()) {
                shipped.add(parcel.get().payload());
            } else if (noMoreOrders) {
                return;
            }
        }
    }

    private static boolean check(PrintWriter out, String family, String what, long actual, int expected) {
        out.printf(
                "  %-9s %5d %-36s %s%n",
                family, actual, what, actual == expected ? "ok" : "WRONG: expected " + expected);
        return actual == expected;
    }
}
