package dev.baton.bench;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import dev.baton.Baton;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.queue.WorkerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/**
 * Fills a server for the console's benchmark: a million messages, 100,000 subjects, and some of everything else. What there
 * is much of has a number in its name, which tells {@link ConsolePages} that one of them stands for all.
 */
final class ConsoleData implements Partitions.Listener, LeaderElection.Listener {
    static final int MESSAGES = 1_000_000;
    static final int SUBJECTS = 100_000;

    private static final int AT_ONCE = 250;
    private static final int MANY = 10_000;
    private static final int SOME = 1000;
    private static final String PAYLOAD = "{\"to\": \"ann@example.com\", \"template\": \"receipt\", \"order\": %d}";

    private final Baton baton;
    private final Plan plan;

    /** A lease that is dropped would be released. */
    private final List<Lease> held = new ArrayList<>();

    ConsoleData(Baton baton, Plan plan) {
        this.baton = baton;
        this.plan = plan;
    }

    void fill() {
        fillQueues();
        fillLimiters();
        fillLocks();
        fillStock();
        repeat(SOME, number -> baton.counter("views:" + number).async().add(number));
    }

    void release() {
        held.stream().map(lease -> lease.async().release()).toList().forEach(CompletableFuture::join);
    }

    private void fillQueues() {
        QueueOptions options = QueueOptions.defaults().withVisibilityTimeout(ofHours(1));
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8(), options);
        send(mail, MESSAGES * 7 / 10, ConsoleData::message);
        send(mail, MESSAGES / 10, number -> message(number).withDelay(ofHours(2)));
        List<Exception> causes =
                List.of(new IllegalStateException("No route"), new IllegalArgumentException("No address"));
        List<Delivery<String>> dying = take(mail, MANY);
        repeat(MANY, number -> dying.get(number).async().deadLetter(causes.get(number % causes.size())));
        List<Delivery<String>> failing = take(mail, SOME);
        repeat(SOME, number -> failing.get(number).async().retryAfter(ofHours(1), causes.get(0)));
        take(mail, SOME);
        mail.repeat("digest", Schedule.fixedRate(ofDays(1)), message(0));

        WorkQueue<String> exports = baton.queue("exports", PayloadCodec.utf8(), options);
        send(exports, MESSAGES / 5, number -> message(number).withGroup("tenant:" + number % MANY));
        exports.batch("report:1").open(message(0));
        send(exports, SOME, number -> message(number).withBatch("report:1"));
        exports.batch("report:1").seal();

        baton.queue("idle", PayloadCodec.utf8()).work(WorkerOptions.defaults(), delivery -> {});
    }

    private void fillLimiters() {
        RateLimiter api = baton.limiter("api", Limit.parse("100/s"), Limit.parse("5000 per 1h sliding"));
        repeat(SUBJECTS, number -> api.async().tryAcquire("user:" + number));
        repeat(SOME, number -> api.async().blockFor("user:" + number, ofHours(1)));
    }

    private void fillLocks() {
        for (int number = 0; number < plan.sized(SOME); number++) {
            held.add(baton.lock("order:" + number).acquire());
        }
        held.add(baton.readWriteLock("catalog").readLock().acquire());
        held.add(baton.semaphore("renders", 8).acquire());
        baton.election("scheduler").stand("candidate:1", this);
        baton.group("web").join("member:1");
        baton.partitions("shards", 256).join("member:1", this);
        baton.latch("warm-up", 2, ofHours(1)).countDown("member:1");
    }

    private void fillStock() {
        Inventory shop = baton.inventory("shop");
        shop.journal().enable(10L * MANY);
        repeat(SOME, number -> shop.async().restock("item:" + number, MANY));
        repeat(
                MANY,
                number -> shop.async()
                        .reserve(
                                Order.of("order:" + number, "buyer:" + number, "item:" + number % plan.sized(SOME), 1),
                                ofHours(1)));

        Ledger wallets = baton.ledger("wallets");
        wallets.journal().enable(10L * MANY);
        repeat(MANY, number -> wallets.async().open("account:" + number));
        repeat(MANY, number -> wallets.async().deposit("deposit:" + number, "account:" + number, 100));
        repeat(MANY, number -> wallets.async().hold("hold:" + number, "account:" + number, 10, ofHours(1)));
    }

    private static Message<String> message(int number) {
        return Message.of(PAYLOAD.formatted(number));
    }

    private void send(WorkQueue<String> queue, int count, IntFunction<Message<String>> message) {
        for (List<Integer> numbers : Iterables.partition(ContiguousSet.closedOpen(0, plan.sized(count)), MANY)) {
            queue.offerAll(numbers.stream().map(message::apply).toList());
        }
    }

    private List<Delivery<String>> take(WorkQueue<String> queue, int count) {
        List<Delivery<String>> taken = new ArrayList<>();
        while (taken.size() < plan.sized(count)) {
            taken.addAll(queue.pollBatch(Math.min(AT_ONCE, plan.sized(count) - taken.size()), Duration.ZERO));
        }
        return taken;
    }

    private void repeat(int count, IntFunction<CompletableFuture<?>> call) {
        for (List<Integer> numbers : Iterables.partition(ContiguousSet.closedOpen(0, plan.sized(count)), AT_ONCE)) {
            numbers.stream().map(call::apply).toList().forEach(CompletableFuture::join);
        }
    }

    @Override
    public void onAssigned(List<PartitionLease> leases) {}

    @Override
    public void onRevoked(List<PartitionLease> leases) {}

    @Override
    public void onElected(long term) {}

    @Override
    public void onRevoked(long term) {}
}
