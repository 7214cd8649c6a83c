package dev.baton.tck.counter;

import static dev.baton.tck.history.Operation.with;

import com.google.common.collect.Sets;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.counter.StockResult;
import dev.baton.tck.history.Model.Effect;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * An inventory as what it owns and the orders that it has accepted. Every quantity follows from those, so a history that
 * fits this model has conserved its stock.
 *
 * @param owned by item, what was stocked and not written off
 * @param purchases by buyer and item, what counts towards the cap
 * @param requests what has been done under the id of each adjustment and each partial refund
 */
record StockModel(
        Map<String, Long> owned,
        Set<String> retired,
        Map<String, StockModel.Entry> orders,
        Map<List<String>, Long> purchases,
        Map<String, Object> requests) {
    static final StockModel EMPTY = new StockModel(Map.of(), Set.of(), Map.of(), Map.of(), Map.of());
    static final long CAP = 5;

    /** How an order was placed. */
    enum Placing {
        DEDUCTED,
        DEDUCTED_WITHOUT_CAP,
        RESERVED
    }

    /** {@code held} is what the order has of each of its items now. */
    record Entry(Order order, Placing placing, OrderState state, Map<String, Long> held) {}

    boolean isOnSale(String item) {
        return owned.containsKey(item) && !retired.contains(item);
    }

    /** Returns available, reserved and sold. */
    List<Long> quantities(String item) {
        return List.of(available(item), total(item, OrderState.RESERVED), total(item, OrderState.SOLD));
    }

    Effect<StockModel> restock(String item, long quantity) {
        StockModel next = new StockModel(
                        owned, Set.copyOf(Sets.difference(retired, Set.of(item))), orders, purchases, requests)
                .owning(item, quantity);
        return new Effect<>(next, next.available(item));
    }

    Effect<StockModel> stockIfAbsent(String item, long quantity) {
        return owned.containsKey(item) ? unchanged(false) : new Effect<>(owning(item, quantity), true);
    }

    Effect<StockModel> adjust(String id, String item, long delta) {
        return correct(id, List.of("adjust", item, delta), item, delta);
    }

    Effect<StockModel> setOnHand(String id, String item, long counted) {
        return correct(
                id,
                List.of("count", item, counted),
                item,
                counted - available(item) - total(item, OrderState.RESERVED));
    }

    Effect<StockModel> retire(String item) {
        if (!isOnSale(item)) {
            return unchanged(retired.contains(item) ? StockResult.Outcome.DUPLICATE : StockResult.Outcome.UNKNOWN_ITEM);
        } else if (total(item, OrderState.RESERVED) > 0) {
            return unchanged(StockResult.Outcome.STILL_RESERVED);
        }
        StockModel next =
                new StockModel(owned, Set.copyOf(Sets.union(retired, Set.of(item))), orders, purchases, requests);
        return new Effect<>(next.owning(item, -available(item)), StockResult.Outcome.APPLIED);
    }

    Effect<StockModel> clearBuyerCap(String buyer, String item) {
        return new Effect<>(counting(buyer, item, count -> 0L), purchased(buyer, item));
    }

    Effect<StockModel> place(Order order, Placing placing) {
        Entry earlier = orders.get(order.id());
        if (earlier != null) {
            boolean isSame = earlier.order.equals(order)
                    && (earlier.placing == Placing.RESERVED) == (placing == Placing.RESERVED);
            return unchanged(isSame ? OrderResult.Outcome.DUPLICATE : OrderResult.Outcome.CONFLICT);
        } else if (!order.items().keySet().stream().allMatch(this::isOnSale)) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ITEM);
        }
        StockModel next = this;
        for (var part : order.items().entrySet()) {
            if (available(part.getKey()) < part.getValue()) {
                return unchanged(OrderResult.Outcome.SOLD_OUT);
            } else if (placing != Placing.DEDUCTED_WITHOUT_CAP) {
                next = next.counting(order.buyer(), part.getKey(), count -> count + part.getValue());
                if (next.purchased(order.buyer(), part.getKey()) > CAP) {
                    return unchanged(OrderResult.Outcome.OVER_CAP);
                }
            }
        }
        OrderState state = placing == Placing.RESERVED ? OrderState.RESERVED : OrderState.SOLD;
        return next.applied(new Entry(order, placing, state, order.items()));
    }

    /** Confirms, cancels or refunds an order. */
    Effect<StockModel> close(String id, OrderState from, OrderState to) {
        Entry entry = orders.get(id);
        if (entry == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        } else if (entry.state != from) {
            boolean wasDone = entry.state == to || (to == OrderState.SOLD && entry.state == OrderState.REFUNDED);
            return unchanged(wasDone ? OrderResult.Outcome.DUPLICATE : OrderResult.Outcome.CONFLICT);
        }
        return to == OrderState.SOLD
                ? applied(new Entry(entry.order, entry.placing, to, entry.held))
                : giveBack(entry, entry.held, to);
    }

    Effect<StockModel> extend(String id) {
        Entry entry = orders.get(id);
        if (entry == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        }
        return unchanged(
                entry.state == OrderState.RESERVED ? OrderResult.Outcome.APPLIED : OrderResult.Outcome.CONFLICT);
    }

    Effect<StockModel> refundPart(String refundId, String id, Map<String, Long> items) {
        Object request = List.of(id, items);
        Entry entry = orders.get(id);
        if (requests.containsKey(refundId)) {
            return unchanged(
                    request.equals(requests.get(refundId))
                            ? OrderResult.Outcome.DUPLICATE
                            : OrderResult.Outcome.CONFLICT);
        } else if (entry == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        } else if (entry.state != OrderState.SOLD
                || items.entrySet().stream()
                        .anyMatch(part -> entry.held.getOrDefault(part.getKey(), 0L) < part.getValue())) {
            return unchanged(OrderResult.Outcome.CONFLICT);
        }
        return remembering(refundId, request).giveBack(entry, items, OrderState.REFUNDED);
    }

    Effect<StockModel> unchanged(Object answer) {
        return new Effect<>(this, answer);
    }

    private Effect<StockModel> correct(String id, Object request, String item, long change) {
        if (requests.containsKey(id)) {
            return unchanged(
                    request.equals(requests.get(id)) ? StockResult.Outcome.DUPLICATE : StockResult.Outcome.CONFLICT);
        } else if (!isOnSale(item)) {
            return unchanged(StockResult.Outcome.UNKNOWN_ITEM);
        } else if (available(item) + change < 0) {
            return unchanged(StockResult.Outcome.SHORTFALL);
        }
        return new Effect<>(remembering(id, request).owning(item, change), StockResult.Outcome.APPLIED);
    }

    /** Takes units from an order, which comes to {@code stateIfEmpty} if that leaves it none. */
    private Effect<StockModel> giveBack(Entry entry, Map<String, Long> items, OrderState stateIfEmpty) {
        StockModel next = this;
        Map<String, Long> held = new TreeMap<>(entry.held);
        for (var part : items.entrySet()) {
            String item = part.getKey();
            held.merge(item, -part.getValue(), (had, change) -> had + change == 0 ? null : had + change);
            if (retired.contains(item)) {
                next = next.owning(item, -part.getValue());
            }
            if (entry.placing != Placing.DEDUCTED_WITHOUT_CAP) {
                next = next.counting(entry.order.buyer(), item, count -> Math.max(0, count - part.getValue()));
            }
        }
        return next.applied(new Entry(entry.order, entry.placing, held.isEmpty() ? stateIfEmpty : entry.state, held));
    }

    private long total(String item, OrderState state) {
        return orders.values().stream()
                .filter(entry -> entry.state == state)
                .mapToLong(entry -> entry.held.getOrDefault(item, 0L))
                .sum();
    }

    private long available(String item) {
        return owned.getOrDefault(item, 0L) - total(item, OrderState.RESERVED) - total(item, OrderState.SOLD);
    }

    private long purchased(String buyer, String item) {
        return purchases.getOrDefault(List.of(buyer, item), 0L);
    }

    private StockModel owning(String item, long more) {
        return new StockModel(
                with(owned, item, owned.getOrDefault(item, 0L) + more), retired, orders, purchases, requests);
    }

    private StockModel counting(String buyer, String item, UnaryOperator<Long> change) {
        return new StockModel(
                owned,
                retired,
                orders,
                with(purchases, List.of(buyer, item), change.apply(purchased(buyer, item))),
                requests);
    }

    private StockModel remembering(String id, Object request) {
        return new StockModel(owned, retired, orders, purchases, with(requests, id, request));
    }

    private Effect<StockModel> applied(Entry entry) {
        return new Effect<>(
                new StockModel(owned, retired, with(orders, entry.order.id(), entry), purchases, requests),
                OrderResult.Outcome.APPLIED);
    }
}
