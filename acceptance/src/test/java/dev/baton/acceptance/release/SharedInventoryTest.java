package dev.baton.acceptance.release;

import static dev.baton.tck.server.Eventually.expect;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Baton;
import dev.baton.UnavailableException;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult.Outcome;
import dev.baton.counter.OrderState;
import dev.baton.tck.server.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/**
 * The first release on an inventory that this one has corrected. It gets the right answer, or fails before it writes.
 * This release runs in the test's own process, so that no step names a type that the first release lacks.
 */
class SharedInventoryTest {
    @RegisterExtension
    static final TwoReleases RELEASES = new TwoReleases();

    private static final String HAT = "hat";
    private static final String INK = "ink";
    private static final Duration DAY = ofDays(1);

    private Baton baton;

    @BeforeEach
    void connect() {
        baton = Baton.connect(RELEASES.redis().uri() + "?backend=jedis");
    }

    @AfterEach
    void close() {
        baton.close();
    }

    @Test
    void adjustmentsAndCountsAreShared() {
        Remote<Inventory> old = old("adjusted");
        old.run(shop -> shop.reserve(Order.of("held", "ann", HAT, 2), DAY));
        Inventory now = baton.inventory("adjusted");

        now.adjust("broken", HAT, -3);
        assertThat(old.call(SharedInventoryTest::hats)).containsExactly(5L, 2L, 0L);
        now.setOnHand("may", HAT, 3);
        old.run(shop -> {
            assertThat(shop.deduct(Order.of("broken", "bo", HAT, 2)).outcome()).isEqualTo(Outcome.SOLD_OUT);
            assertThat(shop.deduct(Order.of("broken", "bo", HAT, 1)).outcome()).isEqualTo(Outcome.APPLIED);
        });
        assertThat(hats(now)).containsExactly(0L, 2L, 1L);
    }

    @Test
    void itsReservationsAreListedAndExtended() {
        Remote<Inventory> old = old("extended");
        old.run(shop -> shop.reserve(Order.of("held", "ann", HAT, 2), ofSeconds(100)));
        Inventory now = baton.inventory("extended");

        now.extend("held", DAY);

        List<Inventory.OrderRecord> open = now.reservations(9).items();
        assertThat(open).extracting(Inventory.OrderRecord::order).containsExactly(Order.of("held", "ann", HAT, 2));
        Instant lapsesAt = old.call(shop -> shop.order("held").orElseThrow().time());
        assertThat(lapsesAt).isEqualTo(open.get(0).time()).isAfter(Instant.now().plusSeconds(1000));
        old.run(shop -> assertThat(shop.confirm("held").outcome()).isEqualTo(Outcome.APPLIED));
        assertThat(now.reservations(9).items()).isEmpty();
    }

    @Test
    void aClearedCapIsShared() {
        Remote<Inventory> old = old("cleared");
        old.run(shop -> shop.deduct(Order.of("first", "ann", HAT, 3)));

        assertThat(baton.inventory("cleared").clearBuyerCap("ann", HAT)).isEqualTo(3);

        old.run(shop -> {
            assertThat(shop.deduct(Order.of("second", "ann", HAT, 1)).outcome()).isEqualTo(Outcome.APPLIED);
            shop.refund("first");
            assertThat(shop.deduct(Order.of("third", "ann", HAT, 4)).outcome()).isEqualTo(Outcome.OVER_CAP);
            assertThat(shop.deduct(Order.of("third", "ann", HAT, 3)).outcome()).isEqualTo(Outcome.APPLIED);
        });
    }

    @Test
    void itFailsOnAnOrderOnlyWhileAPartOfThatIsRefunded() {
        Remote<Inventory> old = old("returned");
        old.run(shop -> {
            shop.deduct(Order.of("o", "ann", HAT, 3));
            shop.deduct(Order.of("other", "bo", HAT, 3));
        });
        Inventory now = baton.inventory("returned");

        now.refundPart("r1", "o", Map.of(HAT, 1L));

        requireFailuresThatWriteNothing(
                old,
                List.of(
                        shop -> shop.refund("o"),
                        shop -> shop.deduct(Order.of("o", "ann", HAT, 3)),
                        shop -> shop.order("o")));
        old.run(shop -> assertThat(shop.refund("other").outcome()).isEqualTo(Outcome.APPLIED));
        now.refundPart("r2", "o", Map.of(HAT, 2L));
        old.run(shop -> {
            assertThat(shop.refund("o").outcome()).isEqualTo(Outcome.DUPLICATE);
            assertThat(shop.order("o").orElseThrow().state()).isEqualTo(OrderState.REFUNDED);
            assertThat(hats(shop)).containsExactly(10L, 0L, 0L);
        });
    }

    @Test
    void itFailsOnAnItemOnlyWhileThatIsRetired() {
        Remote<Inventory> old = old("retired");
        old.run(shop -> {
            shop.restock(INK, 1);
            shop.deduct(Order.of("sold", "ann", HAT, 1));
            shop.reserve(Order.of("lapsed", "ann", HAT, 1), ofMillis(1));
            expect("it lapses", () -> shop.lapsed(9).size() == 1);
        });
        Inventory now = baton.inventory("retired");

        now.retire(HAT);

        requireFailuresThatWriteNothing(
                old,
                List.of(
                        shop -> shop.stockIfAbsent(HAT, 10),
                        shop -> shop.restock(HAT, 1),
                        shop -> shop.stock(HAT),
                        shop -> shop.deduct(Order.of("o", "ann", Map.of(HAT, 1L, INK, 1L))),
                        shop -> shop.reserve(Order.of("o", "ann", HAT, 1), DAY),
                        shop -> shop.refund("sold")));
        old.run(shop -> {
            assertThat(shop.deduct(Order.of("o", "ann", INK, 1)).outcome()).isEqualTo(Outcome.APPLIED);
            assertThat(shop.acknowledgeLapse("lapsed").outcome()).isEqualTo(Outcome.APPLIED);
        });
        now.restock(HAT, 2);
        assertThat(old.call(SharedInventoryTest::hats)).containsExactly(2L, 0L, 1L);
    }

    @Test
    void eachOfItsCallsFailsOnceThereIsAJournal() {
        Remote<Inventory> old = old("journaled");
        old.run(shop -> {
            shop.deduct(Order.of("sold", "ann", HAT, 1));
            shop.reserve(Order.of("held", "bo", HAT, 2), DAY);
            shop.reserve(Order.of("lapsed", "bo", HAT, 1), ofMillis(1));
            expect("it lapses", () -> shop.lapsed(9).size() == 1);
        });
        Inventory now = baton.inventory("journaled");
        List<Step.Action<Inventory>> calls = List.of(
                shop -> shop.restock(HAT, 1),
                shop -> shop.stockIfAbsent(INK, 1),
                shop -> shop.stock(HAT),
                shop -> shop.deduct(Order.of("new", "ann", HAT, 1)),
                shop -> shop.reserve(Order.of("new", "ann", HAT, 1), DAY),
                shop -> shop.confirm("held"),
                shop -> shop.cancel("held"),
                shop -> shop.refund("sold"),
                shop -> shop.order("sold"),
                shop -> shop.lapsed(9),
                shop -> shop.acknowledgeLapse("lapsed"));

        now.journal().enable(100);

        requireFailuresThatWriteNothing(old, calls);
        assertThat(now.confirm("held").outcome()).isEqualTo(Outcome.APPLIED);
        assertThat(now.acknowledgeLapse("lapsed").outcome()).isEqualTo(Outcome.APPLIED);
        assertThat(now.journal().read(JournalCursor.START, 9).entries())
                .extracting(InventoryEntry::kind)
                .containsExactly(
                        InventoryEntry.Kind.OPENING,
                        InventoryEntry.Kind.CONFIRMED,
                        InventoryEntry.Kind.LAPSE_ACKNOWLEDGED);
        // No order is open now, and the fence still stands.
        requireFailuresThatWriteNothing(old, calls);
        now.journal().disable();
        requireFailuresThatWriteNothing(old, calls);
        assertThat(hats(now)).containsExactly(7L, 0L, 3L);
    }

    /** Returns the first release's handle of an inventory with ten hats, and a cap of three. */
    private static Remote<Inventory> old(String name) {
        return RELEASES.old().keep(client -> {
            client.inventory(name).restock(HAT, 10);
            return client.inventory(name).withBuyerCap(3);
        });
    }

    private static void requireFailuresThatWriteNothing(Remote<Inventory> old, List<Step.Action<Inventory>> calls) {
        Map<String, String> before = stored();
        for (Step.Action<Inventory> call : calls) {
            old.run(shop -> assertThatThrownBy(() -> call.accept(shop))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("WRONGTYPE"));
        }
        assertThat(stored()).isEqualTo(before);
    }

    /** Returns all inventories' values by their keys, without the receipts, which expire meanwhile. */
    private static Map<String, String> stored() {
        try (Jedis redis = new Jedis(Server.HOST, RELEASES.redis().primary(HAT).port())) {
            return redis.keys("baton:v1:inventory:*").stream()
                    .filter(key -> !key.contains(":receipt:"))
                    .collect(toMap(key -> key, key -> HexFormat.of().formatHex(redis.dump(key))));
        }
    }

    private static List<Long> hats(Inventory shop) {
        Inventory.Stock hats = shop.stock(HAT).orElseThrow();
        return List.of(hats.available(), hats.reserved(), hats.sold());
    }
}
