package dev.baton.tck.topology;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.tck.stage.Need.OWN_SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.baton.Baton;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.fleet.ComputeOnce;
import dev.baton.fleet.Group;
import dev.baton.fleet.Membership;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.BatchStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.MessageBatch;
import dev.baton.queue.MessageStatus;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueStats;
import dev.baton.queue.Schedule;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import dev.baton.script.LuaScript;
import dev.baton.tck.server.Cluster;
import dev.baton.tck.server.Connection;
import dev.baton.tck.server.Server;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * A node that is giving a slot away starts a script only if it has all the script's keys, and aborts it when it touches
 * one that it has emptied. So these rules bring each family to states in which its keys exist and are about to be
 * emptied. An operation that was aborted fails, or leaves a wrong state for the next to find.
 */
public final class MigrationRules {
    private static final String NAME = "moving";
    private static final String SUBJECT = "subject";
    private static final String HAT = "hat";
    private static final Duration LONG = ofMinutes(1);
    private static final LeaseOptions LONG_LEASE = LeaseOptions.renewing(LONG);
    private static final Partitions.Listener IDLE = new Partitions.Listener() {
        @Override
        public void onAssigned(List<PartitionLease> leases) {}

        @Override
        public void onRevoked(List<PartitionLease> leases) {}
    };

    @Rule(
            id = "SLOT-1",
            needs = OWN_SERVER,
            on = CLUSTER,
            text = "On a slot that is migrating, every operation of every family, and an application's script, applies"
                    + " whole or not at all, even if it empties a key. One that is turned away is sent again.")
    void noScriptIsLeftHalfDone(Stage stage) {
        Baton client = patientClient(stage);
        try (OpenSlot slot = new OpenSlot(stage, NAME)) {
            readWriteLock(stage, client, slot);
            lock(stage, client, client.lock(NAME, LONG_LEASE), slot);
            lock(stage, client, client.semaphore(NAME, 2, LONG_LEASE).withPermits(2), slot);
            latch(stage, client.latch(NAME, 2, LONG), slot);
            counter(client.counter(NAME), slot);
            ledger(client.ledger(NAME), slot);
            orders(client.inventory(NAME).withBuyerCap(10), slot);
            lapses(stage, client.inventory(NAME).withBuyerCap(10), slot);
            deliveries(client.queue(NAME, PayloadCodec.utf8()), slot);
            deadLetters(client.queue(NAME, PayloadCodec.utf8()), slot);
            batchAndResult(client.queue(NAME, PayloadCodec.utf8()), slot);
            waitingMessages(stage, client.queue(NAME, PayloadCodec.utf8()), slot);
            scripts(stage, client, slot);
            group(client.group(NAME), slot);
        }
        try (OpenSlot slot = new OpenSlot(stage, NAME + ":" + SUBJECT)) {
            deduplicator(client.deduplicator(NAME, LONG), slot);
            cache(client.computeOnce(NAME, PayloadCodec.utf8(), LONG), slot);
        }
        try (OpenSlot slot = new OpenSlot(stage, NAME + ":" + SUBJECT)) {
            Duration period = ofHours(1000);
            limiter(
                    client.limiter(
                            NAME,
                            Limit.slidingWindow(5, period),
                            Limit.fixedWindow(6, period),
                            Limit.tokenBucket(7, period)),
                    slot);
        }
    }

    @Rule(
            id = "SLOT-2",
            needs = OWN_SERVER,
            on = CLUSTER,
            text =
                    "While a slot is migrating, a lease and a member's partitions are renewed and a counter is read,"
                            + " before and after their keys have moved. A join waits for the migration, and then gets its share.")
    void leasesOutlastAMigration(Stage stage) {
        Baton client = patientClient(stage);
        Lease lease = client.lock(NAME, LONG_LEASE).tryAcquire().orElseThrow();
        DistributedCounter counter = client.counter(NAME);
        counter.set(7);
        Partitions partitions = client.partitions(NAME, 2);
        Partitions.Assignment owner = partitions.join("owner", IDLE);
        stage.await("the owner has both partitions", () -> owner.leases().size() == 2);
        List<PartitionLease> owned = owner.leases();

        Cluster.Migration migration = ((Cluster) stage.deployment()).migrate("{" + NAME + "}");
        assertThat(lease.extend(LONG.multipliedBy(2))).as("before the move").isTrue();
        assertThat(counter.get()).isEqualTo(7);
        awaitRenewalOfPartitions(stage, migration.from());
        migration.moveKeys();
        assertThat(lease.extend(LONG.multipliedBy(3))).as("after the move").isTrue();
        assertThat(counter.get()).isEqualTo(7);
        awaitRenewalOfPartitions(stage, migration.to());
        assertThat(owner.leases()).isEqualTo(owned);
        CompletableFuture<Partitions.Assignment> joining = partitions.async().join("newcomer", IDLE);

        migration.finish();
        Partitions.Assignment newcomer = joining.join();
        stage.await("the newcomer has its share", () -> newcomer.leases().size() == 1);
        assertThat(owner.leases()).containsExactly(owned.get(0));
        assertThat(newcomer.leases().get(0).fencingToken())
                .isGreaterThan(owned.get(1).fencingToken());
        assertThat(client.lock(NAME).inspect().holders())
                .singleElement()
                .satisfies(holder -> assertThat(holder.remaining()).isGreaterThan(LONG.multipliedBy(2)));
        assertThat(lease.release()).isTrue();
    }

    /** Waits until the node's record of the only member changes, which it does with each renewal. */
    private static void awaitRenewalOfPartitions(Stage stage, Server node) {
        String key = stage.prefix() + ":v1:partitions:{" + NAME + "}";
        try (Connection connection = node.connect()) {
            Supplier<List<?>> stored = () -> {
                connection.command("ASKING");
                return (List<?>) requireNonNull(connection.command("HVALS", key));
            };
            List<?> before = stored.get();
            stage.await("the partitions are renewed", () -> !stored.get().equals(before));
        }
    }

    private static void group(Group group, OpenSlot slot) {
        Membership member = slot.call(() -> group.join(NAME));
        assertThat(slot.call(group::members)).hasSize(1);
        slot.run(() -> member.leave().join());
        assertThat(slot.call(group::members)).isEmpty();
    }

    private static void cache(ComputeOnce<String> cache, OpenSlot slot) {
        assertThat(slot.call(() -> cache.get(SUBJECT, LONG, () -> "value"))).isEqualTo("value");
        assertThat(slot.call(() -> cache.getIfPresent(SUBJECT))).contains("value");
        assertThat(slot.call(() -> cache.forget(SUBJECT))).isTrue();
    }

    private static Baton patientClient(Stage stage) {
        return stage.client(builder -> builder.callTimeout(ofSeconds(10)));
    }

    private static void readWriteLock(Stage stage, Baton client, OpenSlot slot) {
        DistributedReadWriteLock lock = client.readWriteLock(NAME, LONG_LEASE);
        Lease lastReader = slot.call(lock.readLock()::tryAcquire).orElseThrow();
        CompletableFuture<Lease> waitingWriter = join(stage, lock.writeLock());
        assertThat(slot.call(lastReader::release)).isTrue();
        Lease writer = waitingWriter.join();
        assertThat(slot.call(lock.readLock()::tryAcquire))
                .as("a reader beside the writer")
                .isEmpty();

        CompletableFuture<Lease> waitingReader = join(stage, lock.readLock());
        Lease downgraded = slot.call(() -> lock.downgrade(writer));
        assertThat(slot.call(waitingReader.join()::release)).isTrue();
        assertThat(slot.call(downgraded::release)).isTrue();
        assertThat(slot.call(lock.readLock()::inspect).holders()).isEmpty();
    }

    private static void lock(Stage stage, Baton client, DistributedLock lock, OpenSlot slot) {
        Lease first = slot.call(lock::tryAcquire).orElseThrow();
        CompletableFuture<Lease> givingUp = join(stage, lock);
        slot.run(() -> {
            givingUp.cancel(false);
            stage.await("the only waiter has left", () -> lock.inspect().waiters() == 0);
        });

        CompletableFuture<Lease> waiting = join(stage, lock);
        assertThat(slot.call(first::release)).isTrue();
        Lease second = waiting.join();
        assertThat(slot.call(lock::tryAcquire)).as("a second holder").isEmpty();
        assertThat(slot.call(() -> second.extend(LONG))).isTrue();

        String exported = second.export();
        Lease imported = slot.call(() -> client.importLease(exported)).orElseThrow();
        assertThat(imported.fencingToken()).isEqualTo(second.fencingToken());

        CompletableFuture<Lease> last = join(stage, lock);
        assertThat(slot.call(lock::forceRelease)).isTrue();
        stage.await("the holder knows", () -> !imported.isHeld());
        slot.run(imported::close);
        assertThat(slot.call(last.join()::release)).isTrue();
        assertThat(slot.call(lock::inspect).holders()).isEmpty();
    }

    /** Returns once the request is the only one in line. */
    private static CompletableFuture<Lease> join(Stage stage, DistributedLock lock) {
        CompletableFuture<Lease> request = lock.async().acquireWithin(ofSeconds(20));
        stage.await("the request is in line", () -> lock.inspect().waiters() == 1);
        return request;
    }

    private static void latch(Stage stage, DistributedLatch latch, OpenSlot slot) {
        assertThat(slot.call(() -> latch.countDown("first"))).isEqualTo(1);
        Future<Boolean> waiter = stage.background(() -> latch.await(ofSeconds(20)));
        stage.await("the waiter is listed", () -> keysOf(stage, "latch") == 3);
        assertThat(slot.call(latch::remaining)).isEqualTo(1);
        assertThat(slot.call(() -> latch.countDown("last"))).isZero();
        assertThat(Futures.getUnchecked(waiter)).isTrue();
    }

    private static long keysOf(Stage stage, String kind) {
        return stage.keys().keySet().stream()
                .filter(key -> key.contains(":" + kind + ":{") && !key.contains(":receipt:"))
                .count();
    }

    private static void counter(DistributedCounter counter, OpenSlot slot) {
        slot.run(() -> counter.set(1));
        assertThat(slot.call(() -> counter.add(1))).isEqualTo(2);
        assertThat(slot.call(() -> counter.addWithin(1, 0, 3))).hasValue(3);
        assertThat(slot.call(() -> counter.addIfPresent(1))).hasValue(4);
        assertThat(slot.call(() -> counter.addOnce("id", 1)).value()).isEqualTo(5);
        assertThat(slot.call(() -> counter.compareAndSet(5, 6))).isTrue();
        assertThat(slot.call(counter::getAndReset)).isEqualTo(6);
        assertThat(slot.call(counter::delete)).isTrue();
        assertThat(slot.call(counter::get)).isZero();
    }

    private static void ledger(Ledger ledger, OpenSlot slot) {
        assertThat(slot.call(() -> ledger.open("ann"))).isTrue();
        ledger.open("bob");
        assertThat(List.of(
                        slot.call(() -> ledger.deposit("in", "ann", 5)),
                        slot.call(() -> ledger.transfer("over", "ann", "bob", 5)),
                        slot.call(() -> ledger.withdraw("out", "bob", 2))))
                .containsOnly(Ledger.Outcome.APPLIED);
        assertThat(slot.call(ledger::acceptLoss)).isFalse();
        assertThat(slot.call(() -> ledger.balance("bob"))).hasValue(3);
        assertThat(List.of(
                        slot.call(() -> ledger.hold("tab", "bob", "ann", 3, LONG))
                                .outcome(),
                        slot.call(() -> ledger.capture("tab")).outcome()))
                .containsOnly(HoldResult.Outcome.APPLIED);
        assertThat(slot.call(() -> ledger.journal().enable(2))).isTrue();
        assertThat(slot.call(() -> ledger.close("bob"))).isEqualTo(Ledger.CloseOutcome.CLOSED);
        assertThat(slot.call(() -> ledger.balance("ann"))).hasValue(3);
    }

    private static void orders(Inventory inventory, OpenSlot slot) {
        assertThat(slot.call(() -> inventory.stockIfAbsent(HAT, 4))).isTrue();
        assertThat(slot.call(() -> inventory.restock(HAT, 1))).isEqualTo(5);
        List<Callable<OrderResult>> steps = List.of(
                () -> inventory.deduct(order("sold")),
                () -> inventory.refund("sold"),
                () -> inventory.deduct(order("returned")),
                () -> inventory.refundPart(
                        "return", "returned", order("returned").items()),
                () -> inventory.reserve(order("cancelled"), LONG),
                () -> inventory.extend("cancelled", LONG.plus(LONG)),
                () -> inventory.cancel("cancelled"),
                () -> inventory.reserve(order("confirmed"), LONG),
                () -> inventory.confirm("confirmed"));
        steps.forEach(step -> assertThat(slot.call(step).outcome()).isEqualTo(OrderResult.Outcome.APPLIED));
        assertThat(slot.call(() -> inventory.stock(HAT)).orElseThrow().available())
                .isEqualTo(4);
    }

    /** One read forgets the only lapsed order, and then lets the only reservation lapse. */
    private static void lapses(Stage stage, Inventory inventory, OpenSlot slot) {
        Duration brief = ofMillis(300);
        inventory.withRetention(brief).reserve(order("forgotten"), ofMillis(1));
        stage.pass(ofMillis(5));
        inventory.reserve(order("lapsed"), brief);
        stage.pass(brief.plusMillis(20));

        assertThat(slot.call(() -> inventory.stock(HAT)).orElseThrow().available())
                .isEqualTo(4);
        assertThat(slot.call(() -> inventory.lapsed(10))).hasSize(1);
        assertThat(slot.call(() -> inventory.acknowledgeLapse("lapsed")).outcome())
                .isEqualTo(OrderResult.Outcome.APPLIED);
        assertThat(slot.call(() -> inventory.order("lapsed"))).isPresent();
    }

    private static Order order(String id) {
        return Order.of(id, "buyer", HAT, 1);
    }

    private static void deliveries(WorkQueue<String> queue, OpenSlot slot) {
        assertThat(slot.call(() -> queue.offer(message())).outcome()).isEqualTo(SendResult.Outcome.SENT);
        Delivery<String> first = slot.call(() -> queue.poll()).orElseThrow();
        assertThat(slot.call(() -> first.extend(LONG))).isTrue();
        var next = queue.async().poll(ofSeconds(20));
        assertThat(slot.call(() -> first.retryAfter(Duration.ZERO, "busy"))).isTrue();
        assertThat(slot.call(next.join().orElseThrow()::ack)).isTrue();
        assertEmpty(queue, slot);
    }

    private static void batchAndResult(WorkQueue<String> queue, OpenSlot slot) {
        MessageBatch<String> batch = queue.batch(NAME);
        assertThat(slot.call(() -> batch.open(Message.of("follow-up")))).isTrue();
        queue.offer(Message.of("member").withId(NAME).withBatch(NAME).withResultKeptFor(LONG));
        assertThat(slot.call(batch::seal)).isTrue();
        Delivery<String> member = queue.poll().orElseThrow();
        assertThat(slot.call(() -> member.reportProgress(50, ""))).isTrue();
        assertThat(slot.call(() -> member.ackWith("done"))).isTrue();
        assertThat(slot.call(() -> queue.status(NAME).flatMap(MessageStatus::result)))
                .contains("done");
        assertThat(slot.call(() -> batch.status().map(BatchStatus::succeeded))).contains(1L);
        assertThat(queue.stats().ready()).isOne();
        queue.delete();
    }

    private static void deadLetters(WorkQueue<String> queue, OpenSlot slot) {
        Runnable bury = () -> {
            Delivery<String> delivery = queue.poll().orElseThrow();
            assertThat(slot.call(() -> delivery.deadLetter("broken"))).isTrue();
        };
        queue.offer(message());
        bury.run();
        assertThat(slot.call(() -> queue.deadLetters(0, 10))).hasSize(1);
        assertThat(slot.call(() -> queue.redrive(NAME))).isEqualTo(WorkQueue.Outcome.APPLIED);
        bury.run();
        assertThat(slot.call(queue::redriveAll)).isEqualTo(1);
        bury.run();
        assertThat(slot.call(queue::purgeDeadLetters)).isEqualTo(1);
        assertEmpty(queue, slot);
    }

    private static void waitingMessages(Stage stage, WorkQueue<String> queue, OpenSlot slot) {
        queue.offer(message());
        assertThat(slot.call(() -> queue.reschedule(NAME, LONG))).isEqualTo(WorkQueue.Outcome.APPLIED);
        assertThat(slot.call(() -> queue.cancel(NAME))).isEqualTo(WorkQueue.Outcome.APPLIED);

        queue.offer(message().withTimeToLive(ofMillis(1)));
        stage.pass(ofMillis(10));
        assertThat(slot.call(() -> queue.poll())).as("an expired message").isEmpty();
        assertEmpty(queue, slot);

        queue.offer(message());
        slot.run(queue::pause);
        slot.run(queue::resume);
        slot.run(queue::delete);
        assertEmpty(queue, slot);

        slot.call(() -> {
                    var ticks = queue.repeat(NAME, Schedule.fixedRate(ofMillis(100)), message());
                    stage.await("a tick is sent", () -> queue.find(NAME).isPresent());
                    return ticks;
                })
                .close();
    }

    private static Message<String> message() {
        return Message.of("payload").withId(NAME);
    }

    private static void assertEmpty(WorkQueue<String> queue, OpenSlot slot) {
        QueueStats stats = slot.call(queue::stats);
        assertThat(List.of(stats.ready(), stats.delayed(), stats.inFlight(), stats.dead()))
                .containsOnly(0L);
        assertThat(slot.call(() -> queue.find(NAME))).isEmpty();
    }

    private static void scripts(Stage stage, Baton client, OpenSlot slot) {
        String key = stage.prefix() + ":{" + NAME + "}";
        LuaScript replace = LuaScript.of(
                "replace", "redis.call('DEL', KEYS[1]); redis.call('SET', KEYS[1], ARGV[1]); return #KEYS");
        stage.command("SET", key, "old");
        for (LuaScript script : List.of(replace, replace.atMostOnce())) {
            String value = "at most once: " + script.isAtMostOnce();
            assertThat(slot.call(() -> client.scripts().run(script, List.of(key), value))
                            .asLong())
                    .as("the number of keys that the script sees")
                    .isEqualTo(1);
            assertThat(stage.command("GET", key)).isEqualTo(value);
        }
    }

    private static void deduplicator(Deduplicator deduplicator, OpenSlot slot) {
        Deduplicator.Attempt abandoned = slot.call(() -> deduplicator.begin(SUBJECT, LONG));
        assertThat(slot.call(() -> abandoned.extend(LONG))).isTrue();
        slot.run(abandoned::abandon);
        Deduplicator.Attempt completed = slot.call(() -> deduplicator.begin(SUBJECT, LONG));
        assertThat(slot.call(() -> completed.complete("result".getBytes(UTF_8))))
                .isTrue();
        assertThat(slot.call(() -> deduplicator.firstSeen(SUBJECT))).isFalse();
    }

    private static void limiter(RateLimiter limiter, OpenSlot slot) {
        limiter.tryAcquire(SUBJECT);
        Reservation reservation = slot.call(() -> limiter.reserve(SUBJECT, 2));
        assertThat(reservation.decision().remaining()).isEqualTo(2);
        assertThat(slot.call(() -> reservation.settle(0))).isTrue();
        assertThat(slot.call(() -> limiter.tryAcquire(SUBJECT, 4)).allowed()).isTrue();
        slot.run(() -> limiter.reset(SUBJECT));
        assertThat(slot.call(() -> limiter.peek(SUBJECT)).remaining()).isEqualTo(5);
    }
}
