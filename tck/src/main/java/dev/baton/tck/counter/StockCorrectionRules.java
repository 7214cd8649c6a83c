package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.counter.Stocks.HAT;
import static dev.baton.tck.counter.Stocks.INK;
import static dev.baton.tck.counter.Stocks.requireHats;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderResult.Outcome;
import dev.baton.counter.OrderState;
import dev.baton.counter.StockResult;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.Map;
import java.util.Optional;

/** The rules for putting an inventory right: its stock, its orders and its buyers' caps. */
public final class StockCorrectionRules {
    @Rule(
            id = "STOCK-11",
            scenario = "B4",
            on = {STANDALONE, CLUSTER},
            text =
                    "An adjustment changes what is available once for its id, also when its reply is lost. It leaves what"
                            + " is reserved and sold alone, and refuses a shortfall.")
    public void adjusts(Stage stage) {
        Link link = stage.link();
        Inventory shop = link.client().inventory("shop");
        shop.restock(HAT, 10);
        shop.deduct(Order.of("broken", "ann", HAT, 2));
        shop.reserve(Order.of("held", "bo", HAT, 1), ofHours(1));

        Fault lostReply = link.dropReply(Aim.script("inventory/write"));
        require(shop.adjust("broken", HAT, -3), StockResult.Outcome.APPLIED, 4, -3);
        lostReply.awaitStruck();
        require(shop.adjust("found", HAT, 2), StockResult.Outcome.APPLIED, 6, 2);
        require(shop.adjust("broken", HAT, -3), StockResult.Outcome.DUPLICATE, 4, -3);
        require(shop.adjust("broken", HAT, -2), StockResult.Outcome.CONFLICT, 0, 0);
        require(shop.adjust("broken", INK, -3), StockResult.Outcome.CONFLICT, 0, 0);
        require(shop.adjust("flood", INK, 1), StockResult.Outcome.UNKNOWN_ITEM, 0, 0);
        require(shop.adjust("flood", HAT, -7), StockResult.Outcome.SHORTFALL, 6, 0);
        require(shop.adjust("flood", HAT, Long.MIN_VALUE), StockResult.Outcome.SHORTFALL, 6, 0);
        assertThatThrownBy(() -> shop.adjust("flood", HAT, Long.MAX_VALUE - 8))
                .isInstanceOf(CounterOverflowException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> shop.adjust("flood", HAT, 0));
        requireHats(shop, 6, 1, 2);
        require(shop.adjust("flood", HAT, -6), StockResult.Outcome.APPLIED, 0, -6);
        requireHats(shop, 0, 1, 2);
    }

    @Rule(
            id = "STOCK-12",
            needs = MOVABLE_CLOCK,
            text = "A count includes the units that are reserved, so their return adds none. Counts, adjustments,"
                    + " retiring and clearing a cap all wait for the reservations that have lapsed, however many.")
    public void counts(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withBuyerCap(1000);
        shop.restock(HAT, 110);
        reserveHundred(shop, "a");
        require(shop.setOnHand("may", HAT, 99), StockResult.Outcome.SHORTFALL, 10, 0);
        require(shop.setOnHand("may", HAT, 104), StockResult.Outcome.APPLIED, 4, -6);
        require(shop.adjust("may", HAT, 104), StockResult.Outcome.CONFLICT, 0, 0);
        assertThatIllegalArgumentException().isThrownBy(() -> shop.setOnHand("june", HAT, -1));

        stage.pass(ofHours(2));
        require(shop.adjust("broken", HAT, -104), StockResult.Outcome.APPLIED, 0, -104);
        require(shop.setOnHand("may", HAT, 104), StockResult.Outcome.DUPLICATE, 4, -6);
        require(shop.setOnHand("june", HAT, 100), StockResult.Outcome.APPLIED, 100, 100);

        reserveHundred(shop, "b");
        stage.pass(ofHours(2));
        assertThat(shop.clearBuyerCap("ann", HAT)).isZero();

        reserveHundred(shop, "c");
        stage.pass(ofHours(2));
        require(shop.retire(HAT), StockResult.Outcome.APPLIED, 0, -100);
    }

    @Rule(
            id = "STOCK-13",
            on = {STANDALONE, CLUSTER},
            text = "A partial refund returns its units and the buyer's allowance once for its id. All the refunds of an"
                    + " order together never return more than was sold.")
    public void refundsParts(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withBuyerCap(4);
        shop.restock(HAT, 10);
        shop.restock(INK, 10);
        Order order = Order.of("o", "ann", Map.of(HAT, 4L, INK, 1L));
        shop.deduct(Order.of("other", "bo", HAT, 4));
        shop.reserve(order, ofHours(1));
        require(shop.refundPart("r1", "o", Map.of(HAT, 1L)), Outcome.CONFLICT, OrderState.RESERVED);
        shop.confirm("o");

        require(shop.refundPart("r1", "o", Map.of(HAT, 1L, INK, 1L)), Outcome.APPLIED, OrderState.SOLD);
        require(shop.refundPart("r1", "o", Map.of(INK, 1L, HAT, 1L)), Outcome.DUPLICATE, OrderState.SOLD);
        require(shop.refundPart("r1", "other", Map.of(HAT, 1L, INK, 1L)), Outcome.CONFLICT, OrderState.SOLD);
        assertThat(shop.refundPart("r2", "o", Map.of(HAT, 1L, INK, 1L)))
                .returns(Outcome.CONFLICT, OrderResult::outcome)
                .returns(Optional.of(INK), OrderResult::item);
        assertThat(shop.refundPart("r2", "nobody's", Map.of(HAT, 1L)).outcome()).isEqualTo(Outcome.UNKNOWN_ORDER);
        assertThatIllegalArgumentException().isThrownBy(() -> shop.refundPart("r2", "o", Map.of(HAT, -1L)));
        assertThatIllegalArgumentException().isThrownBy(() -> shop.refundPart("r2", "o", Map.of()));
        require(shop.reserve(order, ofHours(1)), Outcome.DUPLICATE, OrderState.SOLD);
        assertThat(shop.order("o").orElseThrow())
                .returns(order, Inventory.OrderRecord::order)
                .returns(Map.of(HAT, 1L, INK, 1L), Inventory.OrderRecord::refunded);
        requireHats(shop, 3, 0, 7);
        assertThat(shop.deduct(Order.of("two", "ann", HAT, 2)).outcome()).isEqualTo(Outcome.OVER_CAP);
        assertThat(shop.deduct(Order.of("one", "ann", HAT, 1)).outcome()).isEqualTo(Outcome.APPLIED);

        require(shop.refund("o"), Outcome.APPLIED, OrderState.REFUNDED);
        requireHats(shop, 5, 0, 5);
        assertThat(shop.order("o").orElseThrow().refunded()).isEqualTo(order.items());
        require(shop.refundPart("r2", "other", Map.of(HAT, 4L)), Outcome.APPLIED, OrderState.REFUNDED);
        require(shop.refund("other"), Outcome.DUPLICATE, OrderState.REFUNDED);
        requireHats(shop, 9, 0, 1);
    }

    @Rule(
            id = "STOCK-14",
            needs = MOVABLE_CLOCK,
            text =
                    "An extended reservation lapses at its new time. It is never shortened, and one that has lapsed is not"
                            + " brought back.")
    public void extendsReservations(Stage stage) {
        Inventory shop = stage.client().inventory("shop");
        shop.restock(HAT, 2);
        shop.reserve(Order.of("o", "ann", HAT, 2), ofHours(1));
        stage.pass(ofMinutes(50));
        require(shop.extend("o", ofHours(1)), Outcome.APPLIED, OrderState.RESERVED);
        require(shop.extend("o", ofMinutes(1)), Outcome.APPLIED, OrderState.RESERVED);
        stage.pass(ofMinutes(50));
        requireHats(shop, 0, 2, 0);
        stage.pass(ofMinutes(11));
        require(shop.extend("o", ofHours(1)), Outcome.CONFLICT, OrderState.LAPSED);
        assertThat(shop.extend("p", ofHours(1)).outcome()).isEqualTo(Outcome.UNKNOWN_ORDER);
        requireHats(shop, 2, 0, 0);
    }

    @Rule(
            id = "STOCK-15",
            text =
                    "An item with no reservations can be retired. It is then neither sold nor listed, and neither a refund"
                            + " nor stockIfAbsent brings it back. A restock does, with its sales.")
    public void retires(Stage stage) {
        Inventory shop = stage.client().inventory("shop");
        require(shop.retire(HAT), StockResult.Outcome.UNKNOWN_ITEM, 0, 0);
        shop.stockIfAbsent(HAT, 10);
        shop.deduct(Order.of("returned", "ann", HAT, 2));
        shop.reserve(Order.of("held", "bo", HAT, 3), ofHours(1));
        require(shop.retire(HAT), StockResult.Outcome.STILL_RESERVED, 5, 0);
        shop.confirm("held");
        require(shop.retire(HAT), StockResult.Outcome.APPLIED, 0, -5);

        require(shop.retire(HAT), StockResult.Outcome.DUPLICATE, 0, 0);
        require(shop.refund("returned"), Outcome.APPLIED, OrderState.REFUNDED);
        assertThat(shop.stockIfAbsent(HAT, 10)).isFalse();
        require(shop.adjust("found", HAT, 1), StockResult.Outcome.UNKNOWN_ITEM, 0, 0);
        assertThat(shop.deduct(Order.of("late", "ann", HAT, 1)).outcome()).isEqualTo(Outcome.UNKNOWN_ITEM);
        assertThat(shop.stock(HAT)).isEmpty();
        assertThat(shop.items(10).items()).isEmpty();

        assertThat(shop.restock(HAT, 1)).isEqualTo(1);
        requireHats(shop, 1, 0, 3);
    }

    @Rule(
            id = "STOCK-16",
            text = "Clearing a cap gives one buyer the whole cap for one item again. A later refund of an earlier order"
                    + " gives no more than that.")
    public void clearsCaps(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withBuyerCap(2);
        shop.restock(HAT, 10);
        shop.restock(INK, 10);
        shop.deduct(Order.of("first", "ann", Map.of(HAT, 2L, INK, 2L)));
        shop.deduct(Order.of("other", "bo", HAT, 2));
        assertThat(shop.clearBuyerCap("ann", HAT)).isEqualTo(2);
        assertThat(shop.clearBuyerCap("ann", HAT)).isZero();
        assertThat(shop.deduct(Order.of("o", "bo", HAT, 1)).outcome()).isEqualTo(Outcome.OVER_CAP);
        assertThat(shop.deduct(Order.of("o", "ann", INK, 1)).outcome()).isEqualTo(Outcome.OVER_CAP);
        assertThat(shop.deduct(Order.of("second", "ann", HAT, 1)).outcome()).isEqualTo(Outcome.APPLIED);

        shop.refund("first");
        assertThat(shop.deduct(Order.of("o", "ann", HAT, 3)).outcome()).isEqualTo(Outcome.OVER_CAP);
        assertThat(shop.deduct(Order.of("o", "ann", HAT, 2)).outcome()).isEqualTo(Outcome.APPLIED);
        requireHats(shop, 5, 0, 5);
    }

    @Rule(
            id = "STOCK-17",
            text =
                    "Quantities are exact on both sides of 10^15 and of 2^53, and up to the largest long, in stock, orders,"
                            + " refunds and caps.")
    public void staysExact(Stage stage) {
        for (long size : new long[] {999_999_999_999_999L, (1L << 53) - 1, (1L << 53) + 1, Long.MAX_VALUE - 12}) {
            Inventory shop = stage.client().inventory("shop" + size);
            shop.restock(HAT, size);
            assertThat(shop.restock(HAT, 2)).isEqualTo(size + 2);
            assertThat(shop.deduct(Order.of("one", "ann", HAT, 1)).outcome()).isEqualTo(Outcome.APPLIED);
            require(shop.adjust("up", HAT, 10), StockResult.Outcome.APPLIED, size + 11, 10);

            Inventory capped = shop.withBuyerCap(size + 1);
            assertThat(capped.deduct(Order.of("most", "ann", HAT, size)).outcome())
                    .isEqualTo(Outcome.APPLIED);
            assertThat(capped.deduct(Order.of("two", "ann", HAT, 2)).outcome()).isEqualTo(Outcome.OVER_CAP);
            shop.refundPart("r", "most", Map.of(HAT, size - 1));
            requireHats(shop, size + 10, 0, 2);
            require(shop.setOnHand("count", HAT, 1), StockResult.Outcome.APPLIED, 1, -size - 9);
            assertThat(shop.clearBuyerCap("ann", HAT)).isEqualTo(1);
        }
    }

    /** They are more than one call lets lapse. */
    private static void reserveHundred(Inventory shop, String prefix) {
        assertThat(many(100, i -> shop.async().reserve(Order.of(prefix + i, "ann", HAT, 1), ofHours(1))))
                .extracting(OrderResult::outcome)
                .containsOnly(Outcome.APPLIED);
    }

    private static void require(StockResult result, StockResult.Outcome outcome, long available, long change) {
        assertThat(result)
                .returns(outcome, StockResult::outcome)
                .returns(available, StockResult::available)
                .returns(change, StockResult::change);
    }

    private static void require(OrderResult result, Outcome outcome, OrderState state) {
        assertThat(result).returns(outcome, OrderResult::outcome).returns(Optional.of(state), OrderResult::state);
    }
}
