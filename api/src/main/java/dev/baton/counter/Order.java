package dev.baton.counter;

import dev.baton.internal.Checks;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What one buyer wants of an {@link Inventory}, under an id that makes it safe to repeat. Immutable. */
public final class Order {
    private final String id;
    private final String buyer;
    private final SortedMap<String, Long> items;

    private Order(String id, String buyer, Map<String, Long> items) {
        this.id = Checks.name("order id", id);
        this.buyer = Checks.name("buyer", buyer);
        this.items = Checks.basket(items);
    }

    /** Returns an order for a positive quantity of one item. */
    public static Order of(String id, String buyer, String item, long quantity) {
        return new Order(id, buyer, Map.of(item, quantity));
    }

    /** Returns an order for positive quantities of 1 to 250 items. */
    public static Order of(String id, String buyer, Map<String, Long> items) {
        return new Order(id, buyer, items);
    }

    /** Returns the id. */
    public String id() {
        return id;
    }

    /** Returns the buyer. */
    public String buyer() {
        return buyer;
    }

    /** Returns each item's quantity, in the order of their names. */
    public Map<String, Long> items() {
        return Collections.unmodifiableMap(items);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Order that
                && id.equals(that.id)
                && buyer.equals(that.buyer)
                && items.equals(that.items);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, buyer, items);
    }

    @Override
    public String toString() {
        return "order " + id + " of " + items + " for " + buyer;
    }
}
