package dev.baton.core.store.redis;

import static com.google.common.collect.ImmutableSortedMap.toImmutableSortedMap;
import static java.util.Comparator.naturalOrder;

import dev.baton.core.call.Reply;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderState;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Items and orders, as an inventory's scripts take and give them. */
final class InventoryFormat {
    /** By the scripts' codes. The last is a lapse that was acknowledged. */
    private static final OrderState[] STATES = {
        OrderState.RESERVED,
        OrderState.SOLD,
        OrderState.CANCELLED,
        OrderState.LAPSED,
        OrderState.REFUNDED,
        OrderState.LAPSED
    };

    record Quantities(long available, long reserved, long sold) implements Inventory.Stock {}

    private record ListedItem(String name, long available, long reserved, long sold) implements Inventory.Item {}

    private record Recorded(Order order, OrderState state, Instant time, Map<String, Long> refunded)
            implements Inventory.OrderRecord {}

    private InventoryFormat() {}

    static OrderState state(long code) {
        return STATES[(int) code];
    }

    /** Returns a buyer as a text with its length. */
    static byte[] buyer(String name) {
        return Texts.join(List.of(name));
    }

    /** Returns each item and its quantity, as texts with their lengths. Equal baskets must be in the same order. */
    static byte[] basket(Map<String, Long> items) {
        List<String> texts = new ArrayList<>(2 * items.size());
        items.forEach((item, quantity) -> Collections.addAll(texts, item, quantity.toString()));
        return Texts.join(texts);
    }

    static Inventory.Item readItem(Reply reply) {
        return new ListedItem(reply.text(), reply.decimalLong(), reply.decimalLong(), reply.decimalLong());
    }

    static Inventory.Stock readStock(Reply reply) {
        Inventory.Item item = readItem(reply);
        return new Quantities(item.available(), item.reserved(), item.sold());
    }

    static Inventory.OrderRecord readOrder(Reply reply) {
        String id = reply.text();
        OrderState state = state(reply.number());
        Instant time = reply.time();
        Order order = Order.of(id, Texts.text(ByteBuffer.wrap(reply.bytes())), readBasket(reply));
        // The server names what the buyer has kept only while that is some of the order, and not all.
        Map<String, Long> kept = readBasket(reply);
        boolean hasRefunds = state == OrderState.REFUNDED || !kept.isEmpty();
        return new Recorded(order, state, time, hasRefunds ? without(order.items(), kept) : Map.of());
    }

    private static Map<String, Long> readBasket(Reply reply) {
        ByteBuffer texts = ByteBuffer.wrap(reply.bytes());
        Map<String, Long> items = new HashMap<>();
        while (texts.hasRemaining()) {
            items.put(Texts.text(texts), Long.parseLong(Texts.text(texts)));
        }
        return items;
    }

    private static Map<String, Long> without(Map<String, Long> ordered, Map<String, Long> kept) {
        return ordered.entrySet().stream()
                .map(part -> Map.entry(part.getKey(), part.getValue() - kept.getOrDefault(part.getKey(), 0L)))
                .filter(part -> part.getValue() > 0)
                .collect(toImmutableSortedMap(naturalOrder(), Map.Entry::getKey, Map.Entry::getValue));
    }
}
