package dev.baton.tck.counter;

import static java.time.Duration.ofHours;

import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderResult.Outcome;
import dev.baton.counter.OrderState;
import dev.baton.tck.history.Model.Effect;
import dev.baton.tck.history.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** An inventory as what was stocked and the orders that were accepted. Every quantity follows from those. */
record StockModel(Map<String, Long> stocked, Map<String, StockModel.Entry> orders) {
    static final StockModel EMPTY = new StockModel(Map.of(), Map.of());
    private static final long CAP = 5;

    record Entry(Order order, boolean reserved, OrderState state) {}

    /** Returns what stocks both items unless they were, and reads them. */
    static List<Operation<StockModel>> opening() {
        return Stream.of("hat", "ink")
                .flatMap(item -> Stream.of(
                        of(
                                "stockIfAbsent(" + item + ", 8)",
                                shop -> shop.stockIfAbsent(item, 8),
                                state -> state.stocked.containsKey(item)
                                        ? new Effect<>(state, false)
                                        : new Effect<>(state.restocked(item, 8), true)),
                        read(item)))
                .toList();
    }

    static Arbitrary<Operation<StockModel>> operations() {
        Arbitrary<Map<String, Long>> baskets = Arbitraries.of(List.of(
                Map.of("hat", 1L), Map.of("ink", 3L), Map.of("hat", 2L, "ink", 1L), Map.of("hat", 3L, "ink", 3L)));
        return Combinators.combine(
                        Arbitraries.of("o1", "o2", "o3", "o4", "o5", "o6", "o7"),
                        Arbitraries.of("b1", "b2"),
                        baskets,
                        Arbitraries.of("hat", "ink"))
                .flatAs((id, buyer, basket, item) -> Arbitraries.of(List.of(
                        read(item),
                        of(
                                "restock(" + item + ", 1)",
                                shop -> shop.restock(item, 1),
                                state -> new Effect<>(state.restocked(item, 1), state.available(item) + 1)),
                        place(Order.of(id, buyer, basket), false),
                        place(Order.of(id, buyer, basket), true),
                        step("confirm", Inventory::confirm, id, OrderState.RESERVED, OrderState.SOLD),
                        step("cancel", Inventory::cancel, id, OrderState.RESERVED, OrderState.CANCELLED),
                        step("refund", Inventory::refund, id, OrderState.SOLD, OrderState.REFUNDED),
                        of(
                                "order(" + id + ")",
                                shop -> shop.order(id).map(found -> List.of(found.order(), found.state())),
                                state -> new Effect<>(
                                        state,
                                        Optional.ofNullable(state.orders.get(id))
                                                .map(entry -> List.of(entry.order, entry.state)))))));
    }

    private static Operation<StockModel> read(String item) {
        return of(
                "stock(" + item + ")",
                shop -> shop.stock(item).map(stock -> List.of(stock.available(), stock.reserved(), stock.sold())),
                state -> new Effect<>(
                        state,
                        Optional.of(List.of(
                                state.available(item),
                                state.total(item, entry -> entry.state == OrderState.RESERVED),
                                state.total(item, entry -> entry.state == OrderState.SOLD)))));
    }

    private static Operation<StockModel> place(Order order, boolean reserves) {
        return of(
                (reserves ? "reserve " : "deduct ") + order,
                shop -> (reserves ? shop.reserve(order, ofHours(1)) : shop.deduct(order)).outcome(),
                state -> {
                    Entry earlier = state.orders.get(order.id());
                    if (earlier != null) {
                        return new Effect<>(
                                state,
                                earlier.order.equals(order) && earlier.reserved == reserves
                                        ? Outcome.DUPLICATE
                                        : Outcome.CONFLICT);
                    }
                    for (var line : order.items().entrySet()) {
                        if (state.available(line.getKey()) < line.getValue()) {
                            return new Effect<>(state, Outcome.SOLD_OUT);
                        }
                        if (state.total(
                                                line.getKey(),
                                                entry -> holdsStock(entry)
                                                        && entry.order.buyer().equals(order.buyer()))
                                        + line.getValue()
                                > CAP) {
                            return new Effect<>(state, Outcome.OVER_CAP);
                        }
                    }
                    return state.apply(new Entry(order, reserves, reserves ? OrderState.RESERVED : OrderState.SOLD));
                });
    }

    private static Operation<StockModel> step(
            String verb, BiFunction<Inventory, String, OrderResult> call, String id, OrderState from, OrderState to) {
        return of(verb + "(" + id + ")", shop -> call.apply(shop, id).outcome(), state -> {
            Entry entry = state.orders.get(id);
            if (entry == null) {
                return new Effect<>(state, Outcome.UNKNOWN_ORDER);
            }
            boolean done = entry.state == to || (to == OrderState.SOLD && entry.state == OrderState.REFUNDED);
            return entry.state == from
                    ? state.apply(new Entry(entry.order, entry.reserved, to))
                    : new Effect<>(state, done ? Outcome.DUPLICATE : Outcome.CONFLICT);
        });
    }

    private static Operation<StockModel> of(
            String label, Function<Inventory, Object> call, Function<StockModel, Effect<StockModel>> model) {
        return new Operation<>(
                label, (client, name) -> call.apply(client.inventory(name).withBuyerCap(CAP)), model);
    }

    private static boolean holdsStock(Entry entry) {
        return entry.state == OrderState.RESERVED || entry.state == OrderState.SOLD;
    }

    private long total(String item, Predicate<Entry> which) {
        return orders.values().stream()
                .filter(which)
                .mapToLong(entry -> entry.order.items().getOrDefault(item, 0L))
                .sum();
    }

    private long available(String item) {
        return stocked.getOrDefault(item, 0L) - total(item, StockModel::holdsStock);
    }

    private StockModel restocked(String item, long quantity) {
        return new StockModel(Operation.with(stocked, item, stocked.getOrDefault(item, 0L) + quantity), orders);
    }

    private Effect<StockModel> apply(Entry entry) {
        return new Effect<>(new StockModel(stocked, Operation.with(orders, entry.order.id(), entry)), Outcome.APPLIED);
    }
}
