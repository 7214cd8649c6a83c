package dev.baton.console.operator.stock;

import com.google.common.base.Ascii;
import dev.baton.Baton;
import dev.baton.Page;
import dev.baton.console.operator.Refusal;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Journal;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * An inventory's items and orders, and corrections to them. Each change is safe to repeat, by its id or by the state of its
 * order. One that the inventory declines becomes a {@link Refusal}.
 *
 * <p>A {@code retention} is how long the change's record is kept. The server does not know the application's setting.
 */
public final class StockOperations extends JournaledOperations<InventoryEntry> {
    private final Baton baton;

    private record NamedStock(String name, long available, long reserved, long sold) implements Inventory.Item {}

    public StockOperations(Baton baton, Catalog catalog) {
        super(catalog, ObjectKind.INVENTORY, "stock");
        this.baton = baton;
    }

    /** Returns a page of the items whose names contain a text, which may be empty. */
    public Page<Inventory.Item> items(String name, String search, Optional<String> after, int size) {
        Inventory shop = baton.inventory(name);
        return new Search<>(shop::items, shop::items)
                .named(search, Inventory.Item::name, item -> findItem(name, item), after, size);
    }

    /** Returns an item, unless it was never stocked or is retired. */
    public Optional<Inventory.Item> findItem(String name, String item) {
        return baton.inventory(name)
                .stock(item)
                .map(stock -> new NamedStock(item, stock.available(), stock.reserved(), stock.sold()));
    }

    public Inventory.Item item(String name, String item) {
        return findItem(name, item).orElseThrow(() -> noItem(name, item));
    }

    public Inventory.OrderRecord order(String name, String id) {
        return baton.inventory(name).order(id).orElseThrow(() -> noOrder(name, id));
    }

    /** Returns a page of the open reservations, the next to lapse first: all, or those with an item, of a buyer, or both. */
    public Page<Inventory.OrderRecord> reservations(
            String name, Optional<String> item, Optional<String> buyer, Optional<String> after, int size) {
        Inventory shop = baton.inventory(name);
        if (item.flatMap(shop::stock).filter(stock -> stock.reserved() == 0).isPresent()) {
            return Page.of(List.of(), Optional.empty());
        }
        Predicate<Inventory.OrderRecord> fits =
                found -> item.map(found.order().items()::containsKey).orElse(true)
                        && buyer.map(found.order().buyer()::equals).orElse(true);
        return new Search<>(shop::reservations, shop::reservations)
                .page(item.isEmpty() && buyer.isEmpty() ? Optional.empty() : Optional.of(fits), after, size);
    }

    public StockResult adjust(String name, String item, long delta, String id, Optional<Duration> retention) {
        return accepted(name, item, keeping(name, retention).adjust(id, item, delta));
    }

    public StockResult count(String name, String item, long counted, String id, Optional<Duration> retention) {
        return accepted(name, item, keeping(name, retention).setOnHand(id, item, counted));
    }

    public StockResult retire(String name, String item) {
        return accepted(name, item, baton.inventory(name).retire(item));
    }

    public OrderResult cancel(String name, String order, Optional<Duration> retention) {
        return accepted(name, order, keeping(name, retention).cancel(order), "");
    }

    public OrderResult extend(String name, String order, Duration time) {
        return accepted(name, order, baton.inventory(name).extend(order, time), "");
    }

    public OrderResult refund(String name, String order, Optional<Duration> retention) {
        return accepted(name, order, keeping(name, retention).refund(order), "");
    }

    public OrderResult refundPart(
            String name, String order, Map<String, Long> items, String id, Optional<Duration> retention) {
        OrderResult result = keeping(name, retention).refundPart(id, order, items);
        return accepted(name, order, result, ", unless it is that another refund has the id \"" + id + "\"");
    }

    /** Gives a buyer the whole cap for an item again, and returns how much had counted towards it. */
    public long clearCap(String name, String buyer, String item) {
        long cleared = baton.inventory(name).clearBuyerCap(buyer, item);
        if (cleared == 0) {
            throw new Refusal("Nothing counts towards the cap of \"" + buyer + "\" for " + describe(name, item));
        }
        return cleared;
    }

    /** Returns how messages name an item. */
    public static String describe(String name, String item) {
        return "\"" + item + "\" in inventory \"" + name + "\"";
    }

    private Inventory keeping(String name, Optional<Duration> retention) {
        Inventory shop = baton.inventory(name);
        return retention.map(shop::withRetention).orElse(shop);
    }

    private static StockResult accepted(String name, String item, StockResult result) {
        return switch (result.outcome()) {
            case APPLIED, DUPLICATE -> result;
            case CONFLICT -> throw new Refusal("Nothing was changed: another adjustment has that id");
            case SHORTFALL ->
                throw new Refusal("Nothing was changed: only " + result.available() + " of " + describe(name, item)
                        + " are available, and what is reserved cannot be written off");
            case STILL_RESERVED ->
                throw new Refusal("Nothing was changed: some of " + describe(name, item)
                        + " is reserved. Cancel those reservations, or let them end");
            case UNKNOWN_ITEM -> throw noItem(name, item);
        };
    }

    /** @param otherCause ends the sentence for a conflict that the order's state may not be to blame for */
    private static OrderResult accepted(String name, String id, OrderResult result, String otherCause) {
        String state =
                result.state().map(known -> Ascii.toLowerCase(known.name())).orElse("forgotten");
        return switch (result.outcome()) {
            case APPLIED, DUPLICATE -> result;
            case UNKNOWN_ORDER -> throw noOrder(name, id);
            default ->
                throw new Refusal("Nothing was changed: order \"" + id + "\" "
                        + result.item()
                                .map(item -> "has less of \"" + item + "\" left than that")
                                .orElse("is " + state + ", which rules that out" + otherCause));
        };
    }

    private static Refusal noItem(String name, String item) {
        return new Refusal("Inventory \"" + name + "\" has no item \"" + item + "\"");
    }

    private static Refusal noOrder(String name, String id) {
        return new Refusal("Inventory \"" + name + "\" has no order \"" + id + "\"");
    }

    @Override
    Journal<InventoryEntry> journalOf(String name) {
        return baton.inventory(name).journal();
    }

    @Override
    CompletableFuture<Boolean> isRolledBack(String name) {
        return baton.inventory(name).async().isRolledBack();
    }

    @Override
    boolean goOnAfterLoss(String name) {
        return baton.inventory(name).acceptLoss();
    }

    @Override
    boolean names(InventoryEntry entry, String item) {
        return entry.change(item).isPresent();
    }
}
