package dev.baton.acceptance.release;

import static dev.baton.tck.server.Eventually.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.acceptance.release.TwoReleases.Direction;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.DistributedCounter.AddResult;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.Delivery;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A process of one release writes each kind of record, and a process of the other reads it and goes on from there. */
class SharedDataTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    private static final Duration DAY = ofDays(1);

    @ParameterizedTest
    @EnumSource
    void limiters(Direction direction) {
        // A zone in which it is about noon, so that no calendar window ends during the test.
        ZoneId zone =
                ZoneOffset.ofHours(12 - Instant.now().atOffset(ZoneOffset.UTC).getHour());
        Step<Baton, List<RateLimiter>> limiters = baton -> List.of(
                baton.limiter(
                        "own:" + direction,
                        Limit.tokenBucket(10, DAY),
                        Limit.slidingWindow(20, DAY),
                        Limit.fixedWindow(30, DAY),
                        Limit.calendarDay(40, zone),
                        Limit.calendarMonth(50, zone)),
                baton.limiter(
                        "shared:" + direction,
                        Limit.fixedWindow(10, DAY),
                        Limit.tokenBucket(100, DAY).shared()));
        Step<Baton, List<Long>> remaining = baton -> limiters.apply(baton).stream()
                .flatMap(limiter -> limiter.peek("user:7").limits().stream())
                .map(LimitStatus::remaining)
                .toList();

        RELEASES.first(direction)
                .run(baton -> limiters.apply(baton).forEach(limiter -> {
                    limiter.tryAcquire("user:7", 3);
                    limiter.tryAcquire("user:8", 1);
                }));
        assertThat(RELEASES.second(direction).call(remaining)).containsExactly(7L, 17L, 27L, 37L, 47L, 7L, 96L);
        RELEASES.second(direction)
                .run(baton -> limiters.apply(baton).forEach(limiter -> {
                    assertThat(limiter.tryAcquire("user:7", 8).allowed()).isFalse();
                    assertThat(limiter.tryAcquire("user:7", 5).allowed()).isTrue();
                }));
        assertThat(RELEASES.first(direction).call(remaining)).containsExactly(2L, 12L, 22L, 32L, 42L, 2L, 91L);
    }

    @Test
    void usageOfTheFirstReleaseCarriesOverBesideANewSharedLimit() {
        Step<Baton, RateLimiter> before = baton -> baton.limiter("plan", Limit.fixedWindow(10, DAY));
        Step<Baton, RateLimiter> after = baton -> baton.limiter(
                "plan", Limit.fixedWindow(10, DAY), Limit.tokenBucket(100, DAY).shared());
        Step<Baton, Long> takeBefore =
                baton -> before.apply(baton).tryAcquire("ann", 7).remaining();
        Step<Baton, Long> takeAfter =
                baton -> after.apply(baton).tryAcquire("ann").remaining();
        Step<Baton, Long> leftBefore = baton -> before.apply(baton).peek("ann").remaining();

        assertThat(RELEASES.old().call(takeBefore)).isEqualTo(3);
        assertThat(RELEASES.main().call(takeAfter)).isEqualTo(2);
        assertThat(RELEASES.old().call(leftBefore)).isEqualTo(3);
        assertThat(RELEASES.old().call(takeAfter)).isEqualTo(1);
        assertThat(RELEASES.main().call(leftBefore)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void counters(Direction direction) {
        String name = "views" + direction;
        RELEASES.first(direction).run(baton -> {
            baton.counter(name).set(Long.MAX_VALUE - 9);
            baton.counter(name).addOnce("visit", 4);
        });
        RELEASES.second(direction).run(baton -> {
            assertThat(baton.counter(name).add(5)).isEqualTo(Long.MAX_VALUE);
            assertThat(baton.counter(name).addOnce("visit", 4))
                    .returns(AddResult.Outcome.DUPLICATE, AddResult::outcome)
                    .returns(Long.MAX_VALUE - 5, AddResult::value);
            assertThat(baton.counter(name).addOnce("visit", -1).outcome()).isEqualTo(AddResult.Outcome.CONFLICT);
        });
    }

    @ParameterizedTest
    @EnumSource
    void deduplicators(Direction direction) {
        String name = "payments" + direction;
        Remote<Deduplicator.Attempt> running = RELEASES.first(direction).keep(baton -> {
            baton.deduplicator(name, DAY).firstSeen("event");
            return baton.deduplicator(name, DAY).begin("payment", DAY);
        });
        RELEASES.second(direction).run(baton -> {
            assertThat(baton.deduplicator(name, DAY).firstSeen("event")).isFalse();
            assertThat(baton.deduplicator(name, DAY).begin("payment", DAY).status())
                    .isEqualTo(Deduplicator.Status.RUNNING);
        });
        running.run(attempt -> attempt.complete("paid in full".getBytes(UTF_8)));
        RELEASES.second(direction)
                .run(baton -> assertThat(baton.deduplicator(name, DAY)
                                .begin("payment", DAY)
                                .result()
                                .orElseThrow())
                        .asString(UTF_8)
                        .isEqualTo("paid in full"));
    }

    @Test
    void neitherReleaseRepeatsOrRevealsTheOthersWorkWhenOnlyOneKnowsItsCaller() {
        RELEASES.old()
                .run(baton ->
                        baton.deduplicator("receipts", DAY).begin("old", DAY).complete(new byte[] {1}));
        RELEASES.main().run(baton -> {
            Deduplicator ann = baton.deduplicator("receipts", DAY).forCaller("ann");
            assertThatThrownBy(() -> ann.begin("old", DAY)).hasMessageContaining("for a caller and without one");
            assertThat(ann.begin("new", DAY).complete(new byte[] {2})).isTrue();
        });
        RELEASES.old()
                .run(baton -> assertThat(baton.deduplicator("receipts", DAY).begin("new", DAY))
                        .returns(Deduplicator.Status.RUNNING, Deduplicator.Attempt::status)
                        .returns(Optional.empty(), Deduplicator.Attempt::result));
    }

    @ParameterizedTest
    @EnumSource
    void ledgers(Direction direction) {
        String name = "bank" + direction;
        RELEASES.first(direction).run(baton -> {
            Ledger bank = baton.ledger(name);
            bank.open("ann", -5);
            bank.open("bo");
            bank.deposit("salary", "ann", 10);
            bank.transfer("rent", "ann", "bo", 12);
        });
        RELEASES.second(direction).run(baton -> {
            Ledger bank = baton.ledger(name);
            assertThat(bank.deposit("salary", "ann", 10)).isEqualTo(Ledger.Outcome.DUPLICATE);
            assertThat(bank.transfer("rent", "ann", "bo", 12)).isEqualTo(Ledger.Outcome.DUPLICATE);
            assertThat(bank.transfer("rent", "bo", "ann", 12)).isEqualTo(Ledger.Outcome.CONFLICT);
            assertThat(bank.withdraw("cash", "ann", 4)).isEqualTo(Ledger.Outcome.INSUFFICIENT_FUNDS);
            assertThat(bank.withdraw("cash", "ann", 3)).isEqualTo(Ledger.Outcome.APPLIED);
        });
        RELEASES.first(direction)
                .run(baton -> assertThat(baton.ledger(name).balances(List.of("ann", "bo")))
                        .isEqualTo(Map.of("ann", -5L, "bo", 12L)));
    }

    @ParameterizedTest
    @EnumSource
    void inventories(Direction direction) {
        Step<Baton, Inventory> inventory =
                baton -> baton.inventory("shop" + direction).withBuyerCap(5);
        RELEASES.first(direction).run(baton -> {
            Inventory shop = inventory.apply(baton);
            shop.stockIfAbsent("hat", 20);
            shop.deduct(Order.of("sold", "ann", "hat", 2));
            shop.reserve(Order.of("reserved", "ann", "hat", 3), DAY);
            shop.reserve(Order.of("cancelled", "bo", "hat", 1), DAY);
            shop.cancel("cancelled");
            shop.deduct(Order.of("refunded", "bo", "hat", 1));
            shop.refund("refunded");
            shop.reserve(Order.of("lapsed", "bo", "hat", 1), ofMillis(1));
            shop.reserve(Order.of("acknowledged", "bo", "hat", 1), ofMillis(1));
            expect("both lapse", () -> shop.lapsed(9).size() == 2);
            shop.acknowledgeLapse("acknowledged");
        });
        RELEASES.second(direction).run(baton -> {
            Inventory shop = inventory.apply(baton);
            assertThat(stock(shop)).containsExactly(15L, 3L, 2L);
            assertThat(Stream.of("sold", "reserved", "cancelled", "refunded", "lapsed", "acknowledged")
                            .map(id -> shop.order(id).orElseThrow().state()))
                    .containsExactly(
                            OrderState.SOLD,
                            OrderState.RESERVED,
                            OrderState.CANCELLED,
                            OrderState.REFUNDED,
                            OrderState.LAPSED,
                            OrderState.LAPSED);
            assertThat(shop.lapsed(9))
                    .extracting(Inventory.OrderRecord::order)
                    .containsExactly(Order.of("lapsed", "bo", "hat", 1));
            assertThat(Stream.of(
                                    shop.deduct(Order.of("sold", "ann", "hat", 2)),
                                    shop.deduct(Order.of("more", "ann", "hat", 1)),
                                    shop.confirm("reserved"),
                                    shop.refund("sold"),
                                    shop.deduct(Order.of("more", "ann", "hat", 1)))
                            .map(OrderResult::outcome))
                    .containsExactly(
                            OrderResult.Outcome.DUPLICATE,
                            OrderResult.Outcome.OVER_CAP,
                            OrderResult.Outcome.APPLIED,
                            OrderResult.Outcome.APPLIED,
                            OrderResult.Outcome.APPLIED);
        });
        RELEASES.first(direction)
                .run(baton -> assertThat(stock(inventory.apply(baton))).containsExactly(16L, 0L, 4L));
    }

    private static List<Long> stock(Inventory shop) {
        Inventory.Stock hats = shop.stock("hat").orElseThrow();
        return List.of(hats.available(), hats.reserved(), hats.sold());
    }

    @ParameterizedTest
    @EnumSource
    void queues(Direction direction) {
        Step<Baton, WorkQueue<String>> queue = baton -> baton.queue("mail" + direction, PayloadCodec.utf8());
        Remote<Delivery<String>> taken = RELEASES.first(direction).keep(baton -> {
            WorkQueue<String> mail = queue.apply(baton);
            mail.offer(Message.of("a").withId("dead"));
            mail.poll().orElseThrow().deadLetter("no way");
            mail.offer(Message.of("b").withId("retried"));
            mail.poll().orElseThrow().retryAfter(DAY, "not now");
            mail.offer(Message.of("c").withId("taken"));
            Delivery<String> delivery = mail.poll().orElseThrow();
            mail.offer(Message.of("d").withId("delayed").withDelay(DAY).withTimeToLive(ofHours(1)));
            mail.offer(Message.of("gone").withPriority(9).withTimeToLive(ofMillis(1)));
            mail.send("plain");
            mail.offer(Message.of("héllo").withId("urgent").withPriority(7).withHeader("trace", "1"));
            mail.pause();
            Thread.sleep(5);
            return delivery;
        });
        Step<Baton, List<String>> messages = baton -> {
            WorkQueue<String> mail = queue.apply(baton);
            return Stream.of("dead", "retried", "taken", "delayed", "urgent")
                    .map(id -> describe(mail.find(id).orElseThrow()))
                    .toList();
        };
        assertThat(RELEASES.second(direction).call(messages))
                .isEqualTo(RELEASES.first(direction).call(messages));

        RELEASES.second(direction).run(baton -> {
            WorkQueue<String> mail = queue.apply(baton);
            assertThat(mail.offer(Message.of("again").withId("taken")).outcome())
                    .isEqualTo(SendResult.Outcome.DUPLICATE);
            assertThat(mail.poll()).isEmpty();
            mail.resume();
            assertThat(drain(mail)).containsExactly("héllo", "plain");
            mail.redrive("dead");
            mail.cancel("retried");
            mail.reschedule("delayed", Duration.ZERO);
        });
        taken.run(delivery -> assertThat(delivery.ack()).isTrue());
        RELEASES.first(direction)
                .run(baton -> assertThat(drain(queue.apply(baton))).containsExactly("a", "d"));
    }

    private static String describe(QueuedMessage<String> message) {
        return List.of(
                        message.state(),
                        message.payload(),
                        message.headers(),
                        message.priority(),
                        message.attempt(),
                        message.sentAt(),
                        message.dueAt(),
                        message.lastError())
                .toString();
    }

    private static List<String> drain(WorkQueue<String> queue) {
        return Stream.generate(queue::poll)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .filter(Delivery::ack)
                .map(Delivery::payload)
                .toList();
    }

    @Test
    void bothStoreASchedulesNextTickAlike() {
        Instant tick = Instant.ofEpochMilli(System.currentTimeMillis()).plus(DAY);
        Map.of("old", RELEASES.old(), "new", RELEASES.main()).forEach((name, process) -> {
            process.run(baton -> baton.queue("reports", PayloadCodec.utf8())
                    .repeat(name, after -> Optional.of(tick).filter(after::isBefore), Message.of("report")));
            String key = "baton:v1:queue:{reports}:schedule:" + name;
            expect(
                    key + " has the tick",
                    () -> RELEASES.redis().primary(key).text("GET", key).equals("" + tick.toEpochMilli()));
        });
    }
}
