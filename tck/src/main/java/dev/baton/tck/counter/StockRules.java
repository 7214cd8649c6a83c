package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcome;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.counter.Stocks.HAT;
import static dev.baton.tck.counter.Stocks.INK;
import static dev.baton.tck.counter.Stocks.quantities;
import static dev.baton.tck.counter.Stocks.requireHats;
import static dev.baton.tck.stage.Need.MOVABLE_CLOCK;
import static dev.baton.tck.stage.Need.REAL_SERVER;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.UnavailableException;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderResult.Outcome;
import dev.baton.counter.OrderState;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.history.Operation;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for inventories. */
public final class StockRules {
    @Rule(
            id = "STOCK-1",
            on = {STANDALONE, CLUSTER},
            text =
                    "Stocking, corrections, orders, reservations, refunds, reads and listings are linearizable, with or without faults, and keep to the buyer's cap.")
    public void linearizable(Stage stage) {
        Operation.requireLinearizable(stage, StockModel.EMPTY, StockOperations.opening(), StockOperations.all());
    }

    @Rule(
            id = "STOCK-2",
            scenario = "C2 C3 C4 C6",
            text =
                    "A sale, its repeat, a changed repeat, too large an order and an unknown item each get their own answer, exactly beyond 2^53.")
    public void answers(Stage stage) {
        Inventory shop = stage.client().inventory("shop");
        long all = 1L << 53;
        shop.restock(HAT, all);
        assertThatIllegalArgumentException().isThrownBy(() -> Order.of("o", "b", HAT, -10));
        assertThat(shop.deduct(Order.of("o", "b", HAT, all + 1)))
                .returns(Outcome.SOLD_OUT, OrderResult::outcome)
                .returns(Optional.of(HAT), OrderResult::item);
        assertThat(Stream.of(
                                Order.of("o", "b", Map.of(HAT, 1L, INK, 1L)),
                                Order.of("o", "b", HAT, all),
                                Order.of("o", "b", HAT, all),
                                Order.of("o", "b", HAT, 1),
                                Order.of("p", "b", HAT, 1))
                        .map(order -> shop.deduct(order).outcome()))
                .containsExactly(
                        Outcome.UNKNOWN_ITEM, Outcome.APPLIED, Outcome.DUPLICATE, Outcome.CONFLICT, Outcome.SOLD_OUT);
        assertThatThrownBy(() -> shop.restock(HAT, Long.MAX_VALUE - all + 1))
                .isInstanceOf(CounterOverflowException.class);
        requireHats(shop, 0, 0, all);
    }

    @Rule(
            id = "STOCK-3",
            on = {STANDALONE, CLUSTER},
            text =
                    "Reservations return their stock and their buyers' allowance at their time, however many, before anyone is told that it is sold out. They can then be read and acknowledged.")
    public void lapses(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withBuyerCap(200);
        shop.restock(HAT, 200);
        many(200, i -> shop.async().reserve(Order.of("o" + i, "b", HAT, 1), ofMillis(500)));
        stage.pass(ofMillis(505));
        assertThat(shop.deduct(Order.of("all", "b", HAT, 200)).outcome()).isEqualTo(Outcome.APPLIED);
        assertThat(shop.confirm("o7"))
                .returns(Outcome.CONFLICT, OrderResult::outcome)
                .returns(Optional.of(OrderState.LAPSED), OrderResult::state);
        assertThat(shop.lapsed(250)).hasSize(200);
        assertThat(List.of(
                        shop.acknowledgeLapse("o7").outcome(),
                        shop.acknowledgeLapse("o7").outcome()))
                .containsExactly(Outcome.APPLIED, Outcome.DUPLICATE);
        assertThat(shop.lapsed(250))
                .hasSize(199)
                .noneMatch(lapsed -> lapsed.order().id().equals("o7"));
        requireHats(shop, 0, 0, 200);
    }

    @Rule(id = "STOCK-4", text = "When confirming, cancelling and lapsing race, exactly one wins.")
    public void race(Stage stage) {
        Inventory shop = stage.client().inventory("shop");
        Inventory rival = stage.client().inventory("shop");
        shop.restock(HAT, 300);
        List<List<Boolean>> wins = many(
                300,
                i -> shop.async()
                        .reserve(Order.of("o" + i, "b", HAT, 1), i % 3 == 0 ? ofHours(1) : ofMillis(1 + i / 5))
                        .thenCompose(reserved -> shop.async()
                                .confirm("o" + i)
                                .thenCombine(
                                        rival.async().cancel("o" + i),
                                        (confirm, cancel) -> List.of(
                                                confirm.outcome() == Outcome.APPLIED,
                                                cancel.outcome() == Outcome.APPLIED))));
        for (int i = 0; i < wins.size(); i++) {
            List<Boolean> won = wins.get(i);
            assertThat(won).contains(false);
            assertThat(shop.order("o" + i).orElseThrow().state())
                    .isEqualTo(won.get(0) ? OrderState.SOLD : won.get(1) ? OrderState.CANCELLED : OrderState.LAPSED);
        }
        long sold = wins.stream().filter(won -> won.get(0)).count();
        requireHats(shop, 300 - sold, 0, sold);
    }

    @Rule(
            id = "STOCK-5",
            text =
                    "A crowd of buyers on every backend at hand, whose replies are being dropped, buys exactly what is in stock. In the long run, 100,000 compete for 1,000.")
    public void crowd(Stage stage) {
        int buyers = stage.full() ? 100_000 : 3000;
        int units = buyers / 100;
        Link link = stage.link();
        List<Inventory> shops = stage.clientsOnEveryBackend(link).stream()
                .map(client -> client.inventory("shop"))
                .toList();
        shops.get(0).restock(HAT, units);
        List<Outcome> outcomes = many(buyers, i -> {
            if (i % 1000 == 0) {
                link.dropReply(Aim.script("inventory/write"));
            }
            return shops.get(i % shops.size())
                    .async()
                    .deduct(Order.of("o" + i, "b" + i, HAT, 1))
                    .thenApply(OrderResult::outcome);
        });
        assertThat(outcomes.stream().collect(groupingBy(each -> each, counting())))
                .isEqualTo(Map.of(Outcome.APPLIED, (long) units, Outcome.SOLD_OUT, (long) buyers - units));
        requireHats(shops.get(0), 0, 0, units);
    }

    @Rule(id = "STOCK-6", text = "An order's record is kept for the retention, and then nothing but the stock is left.")
    public void retention(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withRetention(ofMillis(100));
        shop.restock(HAT, 5);
        shop.deduct(Order.of("sold", "b", HAT, 1));
        requireOnlyTheStockToLast(stage);
        shop.reserve(Order.of("lapsed", "b", HAT, 1), ofMillis(1));
        stage.await(
                "both are forgotten",
                () -> shop.order("sold").isEmpty() && shop.order("lapsed").isEmpty());
        requireOnlyTheStockToLast(stage);
        requireHats(shop, 4, 0, 1);
    }

    @Rule(id = "STOCK-7", text = "The id of an order that lapsed and was forgotten can be reserved and confirmed anew.")
    public void reusedId(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withRetention(ofMillis(50));
        Order order = Order.of("cart", "b", HAT, 2);
        shop.restock(HAT, 2);
        shop.reserve(order, ofMillis(1));
        stage.pass(ofMillis(5));
        requireHats(shop, 2, 0, 0);
        stage.pass(ofMillis(55));

        assertThat(List.of(
                        shop.reserve(order, ofHours(1)).outcome(),
                        shop.confirm("cart").outcome()))
                .containsOnly(Outcome.APPLIED);
        requireHats(shop, 0, 0, 2);
    }

    @Rule(
            id = "STOCK-8",
            needs = MOVABLE_CLOCK,
            text =
                    "An order that is still behind lapsed reservations when its call timeout is up did not happen, and is not told that it is sold out. The backlog clears with no further call.")
    public void backlog(Stage stage) {
        int count = 250;
        Inventory shop = stage.client().inventory("shop");
        shop.restock(HAT, count);
        many(count, i -> shop.async().reserve(Order.of("o" + i, "b", HAT, 1), ofHours(1)));
        stage.pass(ofHours(1).plusSeconds(1));
        Link link = stage.link();
        Inventory slow =
                link.client(builder -> builder.callTimeout(ofSeconds(4))).inventory("shop");
        Order all = Order.of("all", "b", HAT, count);

        // Two slow replies leave too little time for a third call, though each is well within the timeout.
        Fault first = link.holdReply(Aim.script("inventory/write"));
        Future<OrderResult> sale = slow.async().deduct(all);
        first.awaitStruck();
        Fault second = link.holdReply(Aim.script("inventory/write"));
        for (Fault slowReply : List.of(first, second)) {
            Eventually.sleep(ofMillis(1550));
            assertThat(sale)
                    .as("the order, while reservations are left to lapse")
                    .isNotDone();
            slowReply.release();
        }

        assertThatThrownBy(() -> outcome(sale))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("lapsed");
        stage.await("the backlog clears", () -> count(stage, "ZCARD", ":reserved") == 0);
        assertThat(shop.deduct(all).outcome()).isEqualTo(Outcome.APPLIED);
    }

    @Rule(
            id = "STOCK-9",
            needs = REAL_SERVER,
            text = "Reservations lapse, and are forgotten, as fast as a crowd can make them.")
    public void keepsPace(Stage stage) {
        int count = stage.full() ? 20_000 : 3000;
        Link link = stage.link();
        Inventory shop = link.client(builder -> builder.callTimeout(ofSeconds(20)))
                .inventory("shop")
                .withRetention(ofMillis(1));
        shop.restock(HAT, count);
        // They gather behind the first, and then go in the largest batches.
        Fault first = link.holdReply(Aim.script("inventory/write"));
        var reservations = IntStream.range(0, count)
                .mapToObj(i -> shop.async().reserve(Order.of("o" + i, "b", HAT, 1), ofMillis(1)))
                .toList();
        first.release();
        assertThat(outcomes(reservations)).extracting(OrderResult::outcome).containsOnly(Outcome.APPLIED);
        assertThat(count(stage, "HLEN", ":open")).as("the orders that are kept").isLessThan(1000);
    }

    @Rule(
            id = "STOCK-10",
            text =
                    "Sales that go in one batch each get the answer that they would get alone: among mixed baskets, beside a"
                            + " repeat in the batch or from before it, and where the stock runs out.")
    public void salesInOneBatch(Stage stage) {
        Link link = stage.link();
        Inventory shop = link.client().inventory("shop");
        shop.restock(HAT, 13);
        Order mixed = Order.of("c", "bo", Map.of(HAT, 2L, INK, 1L));

        assertThat(inOneBatch(link, shop, hats("a", 1), hats("b", 1), mixed)).containsOnly(Outcome.APPLIED);
        assertThat(shop.order("c").orElseThrow().order()).isEqualTo(mixed);
        requireHats(shop, 9, 0, 4);
        assertThat(inOneBatch(link, shop, hats("d", 1), hats("d", 1), hats("d", 2)))
                .containsExactly(Outcome.APPLIED, Outcome.DUPLICATE, Outcome.CONFLICT);
        assertThat(inOneBatch(link, shop, hats("e", 1), hats("a", 1)))
                .containsExactly(Outcome.APPLIED, Outcome.DUPLICATE);
        assertThat(inOneBatch(link, shop, hats("f", 3), hats("g", 3), hats("h", 2), hats("i", 1)))
                .containsExactly(Outcome.APPLIED, Outcome.APPLIED, Outcome.SOLD_OUT, Outcome.APPLIED);
        requireHats(shop, 0, 0, 13);
    }

    @Rule(
            id = "STOCK-23",
            needs = MOVABLE_CLOCK,
            text = "A batch of small orders whose ids belong to large reservations that are overdue lets only a few of"
                    + " those lapse in one call, and all their stock returns.")
    public void idsOfLargeOverdueOrders(Stage stage) {
        int count = 8;
        Link link = stage.link();
        Inventory shop = link.client().inventory("shop");
        Map<String, Long> basket = IntStream.range(0, 250).boxed().collect(toMap(i -> "item " + i, i -> 1L));
        outcomes(basket.keySet().stream()
                .map(item -> shop.async().restock(item, count))
                .toList());
        many(count, i -> shop.async().reserve(Order.of("o" + i, "bo", basket), ofHours(1)));

        Fault ahead = link.holdReply(Aim.script("inventory/write"));
        Future<Long> restock = shop.async().restock(HAT, 1);
        stage.await("the restock has run", () -> count(stage, "HLEN", "") > basket.size());
        stage.pass(ofHours(1).plusSeconds(1));
        var sales = IntStream.range(0, count)
                .mapToObj(i -> shop.async().deduct(hats("o" + i, 1)))
                .toList();
        Fault batch = link.holdReply(Aim.script("inventory/write"));
        ahead.release();
        outcome(restock);
        stage.await("the batch has run", () -> count(stage, "ZCARD", ":reserved") < count);
        assertThat(count(stage, "ZCARD", ":reserved")).as("left to lapse").isGreaterThan(count / 2);

        batch.release();
        assertThat(outcomes(sales)).extracting(OrderResult::outcome).containsOnly(Outcome.CONFLICT);
        assertThat(quantities(shop.stock("item 0").orElseThrow())).containsExactly((long) count, 0L, 0L);
    }

    private static void requireOnlyTheStockToLast(Stage stage) {
        assertThat(stage.keys().values())
                .as("the keys that never expire: the stock and its version")
                .filteredOn(left -> left == -1)
                .hasSize(2);
    }

    private static Order hats(String id, long quantity) {
        return Order.of(id, "ann", HAT, quantity);
    }

    /** Has the sales gather behind a restock of ink. */
    private static List<Outcome> inOneBatch(Link link, Inventory shop, Order... orders) {
        Fault ahead = link.holdReply(Aim.script("inventory/write"));
        Future<Long> restock = shop.async().restock(INK, 1);
        var sales = Stream.of(orders).map(shop.async()::deduct).toList();
        ahead.release();
        outcome(restock);
        return outcomes(sales).stream().map(OrderResult::outcome).toList();
    }

    private static long count(Stage stage, String command, String suffix) {
        return (Long) requireNonNull(stage.command(command, key(stage, suffix)));
    }

    private static String key(Stage stage, String suffix) {
        return stage.prefix() + ":v1:inventory:{shop}" + suffix;
    }
}
