package dev.baton.tck.counter;

import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.tck.counter.StockModel.Placing;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** An inventory's calls, each with what {@link StockModel} says of it. */
final class StockOperations {
    private static final List<String> ITEMS = List.of("hat", "ink");
    private static final int ONE_PAGE = 250;

    /** Ids and arguments come from so few that calls often meet. */
    private static final Arbitrary<Order> ORDERS = Combinators.combine(
                    Arbitraries.of("o1", "o2", "o3", "o4", "o5"),
                    Arbitraries.of("b1", "b2"),
                    Arbitraries.of(List.of(
                            Map.of("hat", 1L),
                            Map.of("ink", 3L),
                            Map.of("hat", 2L, "ink", 1L),
                            Map.of("hat", 3L, "ink", 3L))))
            .as(Order::of);

    private StockOperations() {}

    /** Returns what stocks both items unless they were, and reads them. */
    static List<Operation<StockModel>> opening() {
        return ITEMS.stream()
                .flatMap(item -> Stream.of(
                        of(
                                "stockIfAbsent(" + item + ", 8)",
                                shop -> shop.stockIfAbsent(item, 8),
                                state -> state.stockIfAbsent(item, 8)),
                        read(item)))
                .toList();
    }

    /** Returns the {@link #opening}, and then what turns the journal on and adds up its entries. */
    static List<Operation<StockModel>> openingWithJournal() {
        Operation<StockModel> replay = of(
                "replay the journal",
                shop -> {
                    shop.journal().enable(10_000);
                    return Stocks.replay(shop);
                },
                state -> state.unchanged(Maps.toMap(ITEMS, state::quantities)));
        return Stream.concat(opening().stream(), Stream.of(replay)).toList();
    }

    static Arbitrary<Operation<StockModel>> all() {
        return Combinators.combine(ORDERS, Arbitraries.of(ITEMS), Arbitraries.of(1, 2, 3), Arbitraries.of(-6L, -1L, 2L))
                .flatAs((order, item, number, delta) -> Arbitraries.oneOf(
                        Arbitraries.of(List.of(
                                place(order, Placing.DEDUCTED),
                                place(order, Placing.DEDUCTED_WITHOUT_CAP),
                                place(order, Placing.RESERVED))),
                        Arbitraries.of(onOrder(order.id(), "r" + number, item)),
                        Arbitraries.of(onItem(item, "a" + number, delta, order.buyer()))));
    }

    private static List<Operation<StockModel>> onOrder(String id, String refundId, String item) {
        return List.of(
                close("confirm", Inventory::confirm, id, OrderState.RESERVED, OrderState.SOLD),
                close("cancel", Inventory::cancel, id, OrderState.RESERVED, OrderState.CANCELLED),
                close("refund", Inventory::refund, id, OrderState.SOLD, OrderState.REFUNDED),
                of("extend(" + id + ")", shop -> shop.extend(id, ofHours(2)).outcome(), state -> state.extend(id)),
                of(
                        "refundPart(" + refundId + ", " + id + ", " + item + ")",
                        shop -> shop.refundPart(refundId, id, Map.of(item, 1L)).outcome(),
                        state -> state.refundPart(refundId, id, Map.of(item, 1L))),
                of(
                        "order(" + id + ")",
                        shop -> shop.order(id).map(found -> List.of(found.order(), found.state())),
                        state -> state.unchanged(
                                Optional.ofNullable(state.orders().get(id))
                                        .map(entry -> List.of(entry.order(), entry.state())))),
                of(
                        "reservations",
                        shop -> shop.reservations(ONE_PAGE).items().stream()
                                .map(Inventory.OrderRecord::order)
                                .collect(toSet()),
                        state -> state.unchanged(state.orders().values().stream()
                                .filter(entry -> entry.state() == OrderState.RESERVED)
                                .map(StockModel.Entry::order)
                                .collect(toSet()))));
    }

    private static List<Operation<StockModel>> onItem(String item, String id, long delta, String buyer) {
        long counted = Math.abs(delta);
        return List.of(
                read(item),
                of("restock(" + item + ", 1)", shop -> shop.restock(item, 1), state -> state.restock(item, 1)),
                of(
                        "adjust(" + id + ", " + item + ", " + delta + ")",
                        shop -> shop.adjust(id, item, delta).outcome(),
                        state -> state.adjust(id, item, delta)),
                of(
                        "setOnHand(" + id + ", " + item + ", " + counted + ")",
                        shop -> shop.setOnHand(id, item, counted).outcome(),
                        state -> state.setOnHand(id, item, counted)),
                of("retire(" + item + ")", shop -> shop.retire(item).outcome(), state -> state.retire(item)),
                of(
                        "clearBuyerCap(" + buyer + ", " + item + ")",
                        shop -> shop.clearBuyerCap(buyer, item),
                        state -> state.clearBuyerCap(buyer, item)),
                of(
                        "items",
                        shop -> shop.items(ONE_PAGE).items().stream()
                                .collect(toMap(Inventory.Item::name, Stocks::quantities)),
                        state -> state.unchanged(ITEMS.stream()
                                .filter(state::isOnSale)
                                .collect(toMap(each -> each, state::quantities)))));
    }

    private static Operation<StockModel> read(String item) {
        return of(
                "stock(" + item + ")",
                shop -> shop.stock(item).map(Stocks::quantities),
                state -> state.unchanged(
                        Optional.of(item).filter(state::isOnSale).map(state::quantities)));
    }

    private static Operation<StockModel> place(Order order, Placing placing) {
        return new Operation<>(
                placing + " " + order,
                (client, name) -> {
                    Inventory shop = client.inventory(name);
                    OrderResult result = switch (placing) {
                        case DEDUCTED -> shop.withBuyerCap(StockModel.CAP).deduct(order);
                        case DEDUCTED_WITHOUT_CAP -> shop.deduct(order);
                        case RESERVED -> shop.withBuyerCap(StockModel.CAP).reserve(order, ofHours(1));
                    };
                    return result.outcome();
                },
                state -> state.place(order, placing));
    }

    private static Operation<StockModel> close(
            String verb, BiFunction<Inventory, String, OrderResult> call, String id, OrderState from, OrderState to) {
        return of(verb + "(" + id + ")", shop -> call.apply(shop, id).outcome(), state -> state.close(id, from, to));
    }

    private static Operation<StockModel> of(
            String label, Function<Inventory, Object> call, Function<StockModel, Effect<StockModel>> model) {
        return new Operation<>(
                label, (client, name) -> call.apply(client.inventory(name).withBuyerCap(StockModel.CAP)), model);
    }
}
