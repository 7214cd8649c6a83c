package dev.baton.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.baton.Baton;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.embedded.EmbeddedBackendProvider;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LockStatus;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.Schedule;
import dev.baton.queue.WorkQueue;
import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import dev.baton.spi.internal.SimulatedTime;
import dev.baton.tck.server.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens what a release with format v1 stored. The fixture must never change. Its first line is when it was taken, in
 * milliseconds, and the others are the commands that rebuild it, with tabs between their words. It is opened on the
 * embedded server, whose clock can be set back to that time.
 */
class StoredFormatTest {
    private static final Duration DAY = ofDays(1);

    @AutoClose
    private Baton baton;

    @AutoClose
    private Backend server;

    private SimulatedTime clock;

    @BeforeEach
    void load() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/v1.tsv"));
        Endpoint endpoint = Endpoint.builder(Endpoint.Topology.EMBEDDED)
                .name(UUID.randomUUID().toString())
                .build();
        server = new EmbeddedBackendProvider().open(endpoint);
        clock = (SimulatedTime) server;
        clock.shiftServerClock(ofMillis(Long.parseLong(lines.get(0)) - System.currentTimeMillis()));
        for (String line : lines.subList(1, lines.size())) {
            List<byte[]> words = Splitter.on('\t')
                    .splitToStream(line)
                    .map(word -> word.getBytes(UTF_8))
                    .toList();
            server.eval("redis.call(unpack(ARGV)) return {}", List.of(words.get(1)), words)
                    .join();
        }
        baton = Baton.connect("embedded:" + endpoint.name());
    }

    @Test
    void leases() {
        assertThat(baton.lock("a{b}").inspect())
                .returns(1L, LockStatus::waiters)
                .returns("1@host", status -> status.holders().get(0).label());
        assertThat(baton.readWriteLock("rw").readLock().inspect().holders())
                .hasSize(2)
                .noneMatch(LockStatus.Holder::isExclusive);
        assertThat(baton.semaphore("pool", 5).withPermits(3).tryAcquire()).isEmpty();
        assertThat(baton.semaphore("pool", 5).withPermits(2).tryAcquire()).isPresent();
        assertThat(baton.election("boss").leader().map(LockStatus.Holder::label))
                .contains("ann");
        assertThat(baton.latch("start", 3, DAY).countDown("a")).isEqualTo(2);
    }

    @Test
    void exportedLeases() throws IOException {
        List<DistributedLock> locks = List.of(
                baton.lock("exported"),
                baton.readWriteLock("written").readLock(),
                baton.semaphore("lent", 5).withPermits(3));
        assertThat(locks).allMatch(lock -> lock.tryAcquire().isEmpty());
        for (String text : Files.readAllLines(Path.of("src/test/resources/v1-lease.txt"))) {
            assertThat(baton.importLease(text).orElseThrow().release()).isTrue();
        }
        assertThat(locks).allMatch(lock -> lock.tryAcquire().isPresent());
    }

    @Test
    void minimumHold() {
        assertThat(baton.lock("nightly").tryAcquire()).isEmpty();
        clock.advance(ofHours(1));
        assertThat(baton.lock("nightly").tryAcquire()).isPresent();
    }

    @Test
    void scheduleMakesUpForItsStoredTick() {
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        clock.advance(ofHours(17));
        long ready = mail.stats().ready();
        mail.repeat("daily", Schedule.fixedRate(DAY), Message.of("report"));
        Eventually.expect("it is sent", () -> mail.stats().ready() == ready + 1);
    }

    @Test
    void limiters() {
        List<Limit> limits = List.of(
                Limit.tokenBucket(10, DAY),
                Limit.slidingWindow(20, DAY),
                Limit.fixedWindow(30, DAY),
                Limit.calendarMonth(40, ZoneOffset.UTC));
        assertThat(baton.limiter("api", limits).peek("user:7").limits())
                .extracting(LimitStatus::remaining)
                .containsExactly(7L, 17L, 27L, 37L);
        assertThat(baton.limiter(
                                "all",
                                Limit.fixedWindow(5, DAY),
                                Limit.fixedWindow(50, DAY).shared())
                        .peek("user:7")
                        .limits())
                .extracting(LimitStatus::remaining)
                .containsExactly(4L, 49L);
        assertThat(baton.limiter(
                                "daily",
                                Limit.calendarDay(9, ZoneId.of("+05:30")),
                                Limit.calendarDay(8, ZoneId.of("Europe/Paris")))
                        .peek("u")
                        .limits())
                .extracting(LimitStatus::remaining)
                .containsExactly(7L, 6L);
    }

    @Test
    void countersLedgersAndDeduplicators() {
        assertThat(baton.counter("views").addOnce("k", Long.MAX_VALUE).outcome())
                .isEqualTo(DistributedCounter.AddResult.Outcome.DUPLICATE);
        assertThat(baton.counter("views").get()).isEqualTo(Long.MAX_VALUE);
        Ledger bank = baton.ledger("bank");
        assertThat(List.of(bank.transfer("t", "a", "b", 3), bank.withdraw("u", "a", 3)))
                .containsExactly(Ledger.Outcome.DUPLICATE, Ledger.Outcome.INSUFFICIENT_FUNDS);
        assertThat(bank.balances(List.of("a", "b"))).isEqualTo(Map.of("a", -3L, "b", 3L));
        assertThat(baton.deduplicator("pay", DAY).begin("done", DAY).result().orElseThrow())
                .asString(UTF_8)
                .isEqualTo("paid");
        assertThat(baton.deduplicator("pay", DAY).begin("running", DAY).status())
                .isEqualTo(Deduplicator.Status.RUNNING);
    }

    @Test
    void inventory() {
        Inventory shop = baton.inventory("shop").withBuyerCap(5);
        assertThat(shop.stock("hat").orElseThrow())
                .returns(5L, Inventory.Stock::available)
                .returns(3L, Inventory.Stock::reserved)
                .returns(2L, Inventory.Stock::sold);
        assertThat(shop.deduct(Order.of("new", "ann", "hat", 1)).outcome()).isEqualTo(OrderResult.Outcome.OVER_CAP);
        assertThat(shop.lapsed(9))
                .extracting(Inventory.OrderRecord::order)
                .containsExactly(Order.of("lapsed", "bo", "hat", 1));
        assertThat(List.of(
                        shop.confirm("reserved").outcome(), shop.refund("sold").outcome()))
                .containsOnly(OrderResult.Outcome.APPLIED);
    }

    @Test
    void queue() {
        WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
        assertThat(Stream.of("delayed", "taken", "dead")
                        .map(id -> mail.find(id).orElseThrow().state()))
                .containsExactly(QueuedMessage.State.DELAYED, QueuedMessage.State.IN_FLIGHT, QueuedMessage.State.DEAD);
        assertThat(mail.deadLetters(0, 1).get(0).lastError()).contains("no way");
        assertThat(mail.poll()).isEmpty();
        mail.resume();
        assertThat(mail.poll().orElseThrow())
                .returns("héllo", Delivery::payload)
                .returns(7, Delivery::priority)
                .returns(Map.of("trace", "1"), Delivery::headers);
    }
}
