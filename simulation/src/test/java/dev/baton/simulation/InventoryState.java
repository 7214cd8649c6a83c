package dev.baton.simulation;

import com.google.common.collect.Sets;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.counter.StockResult;
import dev.baton.simulation.Operation.Effect;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The model of an inventory with one item and one buyer. The item's quantities follow from what is owned and the orders.
 *
 * @param owned what was stocked and not written off
 * @param purchased what counts towards the buyer's cap, which is 0 if there is none
 */
record InventoryState(Listing listing, long owned, long cap, long purchased, Map<String, Placed> orders) {
    enum Listing {
        NEVER_STOCKED,
        ON_SALE,
        RETIRED
    }

    /** A reservation lapses when the last of its {@code terms} ends: its first, and one for each extension. */
    record Placed(long quantity, OrderState state, Set<String> terms) {}

    static InventoryState empty(long cap) {
        return new InventoryState(Listing.NEVER_STOCKED, 0, cap, 0, Map.of());
    }

    boolean isOnSale() {
        return listing == Listing.ON_SALE;
    }

    long available() {
        return owned - total(OrderState.RESERVED) - total(OrderState.SOLD);
    }

    List<Long> quantities() {
        return List.of(available(), total(OrderState.RESERVED), total(OrderState.SOLD));
    }

    Effect<InventoryState> restock(long quantity) {
        return new Effect<>(stocked(Listing.ON_SALE, quantity), available() + quantity);
    }

    Effect<InventoryState> adjust(long delta) {
        if (!isOnSale()) {
            return unchanged(StockResult.Outcome.UNKNOWN_ITEM);
        }
        return available() + delta < 0
                ? unchanged(StockResult.Outcome.SHORTFALL)
                : new Effect<>(stocked(listing, delta), StockResult.Outcome.APPLIED);
    }

    Effect<InventoryState> setOnHand(long counted) {
        return adjust(counted - available() - total(OrderState.RESERVED));
    }

    Effect<InventoryState> retire() {
        if (!isOnSale()) {
            return unchanged(
                    listing == Listing.RETIRED ? StockResult.Outcome.DUPLICATE : StockResult.Outcome.UNKNOWN_ITEM);
        }
        return total(OrderState.RESERVED) > 0
                ? unchanged(StockResult.Outcome.STILL_RESERVED)
                : new Effect<>(stocked(Listing.RETIRED, -available()), StockResult.Outcome.APPLIED);
    }

    Effect<InventoryState> clearCap() {
        return new Effect<>(new InventoryState(listing, owned, cap, 0, orders), purchased);
    }

    /** A reservation's first term has the order's id. */
    Effect<InventoryState> place(String id, long quantity, OrderState state) {
        if (orders.containsKey(id)) {
            return unchanged(OrderResult.Outcome.DUPLICATE);
        } else if (!isOnSale()) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ITEM);
        } else if (available() < quantity) {
            return unchanged(OrderResult.Outcome.SOLD_OUT);
        } else if (cap > 0 && purchased + quantity > cap) {
            return unchanged(OrderResult.Outcome.OVER_CAP);
        }
        InventoryState charged = new InventoryState(listing, owned, cap, cap > 0 ? purchased + quantity : 0, orders);
        return applied(charged.with(id, new Placed(quantity, state, Set.of(id))));
    }

    /** Confirms, cancels or refunds an order. */
    Effect<InventoryState> close(String id, OrderState from, OrderState to) {
        Placed order = orders.get(id);
        if (order == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        } else if (order.state != from) {
            boolean wasDone = order.state == to || (to == OrderState.SOLD && order.state == OrderState.REFUNDED);
            return unchanged(wasDone ? OrderResult.Outcome.DUPLICATE : OrderResult.Outcome.CONFLICT);
        }
        return applied(
                to == OrderState.SOLD
                        ? with(id, new Placed(order.quantity, to, Set.of()))
                        : giveBack(id, order, order.quantity, to));
    }

    Effect<InventoryState> refundPart(String id, long quantity) {
        Placed order = orders.get(id);
        if (order == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        }
        return order.state != OrderState.SOLD || order.quantity < quantity
                ? unchanged(OrderResult.Outcome.CONFLICT)
                : applied(giveBack(id, order, quantity, OrderState.REFUNDED));
    }

    Effect<InventoryState> extend(String id, String term) {
        Placed order = orders.get(id);
        if (order == null) {
            return unchanged(OrderResult.Outcome.UNKNOWN_ORDER);
        }
        return order.state != OrderState.RESERVED
                ? unchanged(OrderResult.Outcome.CONFLICT)
                : applied(with(
                        id,
                        new Placed(order.quantity, order.state, Set.copyOf(Sets.union(order.terms, Set.of(term))))));
    }

    InventoryState endTerm(String id, String term) {
        Placed order = orders.get(id);
        if (order == null || order.state != OrderState.RESERVED) {
            return this;
        }
        Set<String> left = Set.copyOf(Sets.difference(order.terms, Set.of(term)));
        return left.isEmpty()
                ? giveBack(id, order, order.quantity, OrderState.LAPSED)
                : with(id, new Placed(order.quantity, order.state, left));
    }

    Effect<InventoryState> unchanged(Object answer) {
        return new Effect<>(this, answer);
    }

    /** Takes units from an order, which comes to {@code stateIfEmpty} if that leaves it none. */
    private InventoryState giveBack(String id, Placed order, long quantity, OrderState stateIfEmpty) {
        long left = order.quantity - quantity;
        long writtenOff = listing == Listing.RETIRED ? quantity : 0;
        return new InventoryState(listing, owned - writtenOff, cap, Math.max(0, purchased - quantity), orders)
                .with(id, new Placed(left, left == 0 ? stateIfEmpty : order.state, Set.of()));
    }

    private long total(OrderState wanted) {
        return orders.values().stream()
                .filter(order -> order.state == wanted)
                .mapToLong(Placed::quantity)
                .sum();
    }

    private InventoryState stocked(Listing next, long more) {
        return new InventoryState(next, owned + more, cap, purchased, orders);
    }

    private InventoryState with(String id, Placed order) {
        return new InventoryState(listing, owned, cap, purchased, Operation.with(orders, id, order));
    }

    private static Effect<InventoryState> applied(InventoryState next) {
        return new Effect<>(next, OrderResult.Outcome.APPLIED);
    }
}
