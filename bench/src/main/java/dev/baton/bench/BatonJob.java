package dev.baton.bench;

import static com.google.common.base.Verify.verify;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How Baton does each workload's job. Where it can, it uses only what every release has, so that {@link OtherRelease} can run it. */
enum BatonJob {
    OWN_LOCKS,
    HOT_LOCK,
    HOT_LIMIT,
    SPREAD_LIMIT,
    PREFETCHED_LIMIT,
    DENYING_LIMIT,
    COUNTER,
    STOCK,
    LEDGER,
    QUEUE;

    static final int MOST_THREADS = 64;
    static final int LOCK_CLIENTS = 4;
    static final int SPREAD_SUBJECTS = 10_000;
    static final long PERMITS_A_SECOND = 1_000_000;
    static final long HATS = 1_000_000_000;

    /** Returns a contender that works on objects of this name, with as many of the clients as it needs. */
    Contender on(String name, Supplier<Baton> clients) {
        return switch (this) {
            case OWN_LOCKS -> ownLocks(name, clients.get());
            case HOT_LOCK -> hotLock(name, clients);
            case HOT_LIMIT -> limit(name, clients.get(), 1);
            case SPREAD_LIMIT -> limit(name, clients.get(), SPREAD_SUBJECTS);
            case PREFETCHED_LIMIT -> LocalLimitWorkloads.prefetching(name, clients.get());
            case DENYING_LIMIT -> LocalLimitWorkloads.denyingLocally(name, clients.get());
            case COUNTER -> counter(name, clients.get());
            case STOCK -> stock(name, clients.get());
            case LEDGER -> JournalCost.transfers(name, clients.get());
            case QUEUE -> queue(name, clients.get());
        };
    }

    /** Returns whether the first release can do this job. */
    boolean isInFirstRelease() {
        return this != PREFETCHED_LIMIT && this != DENYING_LIMIT;
    }

    /** Returns what the holder of a lock does: it checks that it is alone. */
    static Runnable criticalSection() {
        AtomicInteger inside = new AtomicInteger();
        return () -> {
            verify(inside.incrementAndGet() == 1, "two threads hold the lock");
            inside.decrementAndGet();
        };
    }

    private static Contender ownLocks(String name, Baton baton) {
        List<DistributedLock> locks = IntStream.range(0, MOST_THREADS)
                .mapToObj(thread -> baton.lock(name + thread))
                .toList();
        return new Contender(name, thread -> verify(locks.get(thread).acquire().release()));
    }

    private static Contender hotLock(String name, Supplier<Baton> clients) {
        Runnable alone = criticalSection();
        List<DistributedLock> locks = Stream.generate(() -> clients.get().lock(name))
                .limit(LOCK_CLIENTS)
                .toList();
        return new Contender(name, thread -> {
            Lease lease = locks.get(thread % LOCK_CLIENTS).acquire();
            alone.run();
            verify(lease.release());
        });
    }

    private static Contender limit(String name, Baton baton, int count) {
        RateLimiter limiter = baton.limiter(name, Limit.tokenBucket(PERMITS_A_SECOND, ofSeconds(1)));
        List<String> subjects =
                IntStream.range(0, count).mapToObj(i -> "user:" + i).toList();
        return new Contender(
                name,
                thread -> verify(limiter.tryAcquire(
                                subjects.get(ThreadLocalRandom.current().nextInt(count)))
                        .allowed()));
    }

    private static Contender counter(String name, Baton baton) {
        DistributedCounter counter = baton.counter(name);
        return new Contender(name, thread -> counter.add(1), done -> verify(counter.get() == done));
    }

    private static Contender stock(String name, Baton baton) {
        AtomicLong orders = new AtomicLong();
        Inventory shop = baton.inventory(name);
        shop.restock("hat", HATS);
        return new Contender(
                name,
                thread -> shop.deduct(Order.of("o" + orders.incrementAndGet(), "buyer", "hat", 1)),
                done -> verify(shop.stock("hat").orElseThrow().sold() == done));
    }

    private static Contender queue(String name, Baton baton) {
        WorkQueue<String> queue = baton.queue(name, PayloadCodec.utf8());
        return new Contender(
                name,
                thread -> {
                    queue.send("job");
                    verify(queue.poll(ofSeconds(20)).orElseThrow().ack());
                },
                done -> verify(queue.poll().isEmpty()));
    }
}
