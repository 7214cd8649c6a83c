package dev.baton.core.counter;

import dev.baton.Page;
import dev.baton.core.async.Blocking;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Journal;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import dev.baton.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An inventory's handle. */
final class InventoryHandle implements Inventory {
    private final Inventories inventories;
    private final Duration retention;
    private final long cap;
    private final InventoryOperations direct;

    InventoryHandle(Inventories inventories, Duration retention, long cap, InventoryOperations direct) {
        this.inventories = inventories;
        this.retention = retention;
        this.cap = cap;
        this.direct = direct;
    }

    @Override
    public String name() {
        return direct.name().name();
    }

    @Override
    public long restock(String item, long quantity) {
        return Blocking.join(direct.restock(item, quantity));
    }

    @Override
    public boolean stockIfAbsent(String item, long quantity) {
        return Blocking.join(direct.stockIfAbsent(item, quantity));
    }

    @Override
    public StockResult adjust(String id, String item, long delta) {
        return Blocking.join(direct.adjust(id, item, delta));
    }

    @Override
    public StockResult setOnHand(String id, String item, long counted) {
        return Blocking.join(direct.setOnHand(id, item, counted));
    }

    @Override
    public StockResult retire(String item) {
        return Blocking.join(direct.retire(item));
    }

    @Override
    public Optional<Stock> stock(String item) {
        return Blocking.join(direct.stock(item));
    }

    @Override
    public Page<Item> items(int max) {
        return Blocking.join(direct.items(max));
    }

    @Override
    public Page<Item> items(String cursor, int max) {
        return Blocking.join(direct.items(cursor, max));
    }

    @Override
    public OrderResult deduct(Order order) {
        return Blocking.join(direct.deduct(order));
    }

    @Override
    public OrderResult reserve(Order order, Duration time) {
        return Blocking.join(direct.reserve(order, time));
    }

    @Override
    public OrderResult extend(String orderId, Duration time) {
        return Blocking.join(direct.extend(orderId, time));
    }

    @Override
    public OrderResult confirm(String orderId) {
        return Blocking.join(direct.confirm(orderId));
    }

    @Override
    public OrderResult cancel(String orderId) {
        return Blocking.join(direct.cancel(orderId));
    }

    @Override
    public OrderResult refund(String orderId) {
        return Blocking.join(direct.refund(orderId));
    }

    @Override
    public OrderResult refundPart(String refundId, String orderId, Map<String, Long> items) {
        return Blocking.join(direct.refundPart(refundId, orderId, items));
    }

    @Override
    public Optional<OrderRecord> order(String orderId) {
        return Blocking.join(direct.order(orderId));
    }

    @Override
    public Page<OrderRecord> reservations(int max) {
        return Blocking.join(direct.reservations(max));
    }

    @Override
    public Page<OrderRecord> reservations(String cursor, int max) {
        return Blocking.join(direct.reservations(cursor, max));
    }

    @Override
    public List<OrderRecord> lapsed(int max) {
        return Blocking.join(direct.lapsed(max));
    }

    @Override
    public OrderResult acknowledgeLapse(String orderId) {
        return Blocking.join(direct.acknowledgeLapse(orderId));
    }

    @Override
    public long clearBuyerCap(String buyer, String item) {
        return Blocking.join(direct.clearBuyerCap(buyer, item));
    }

    @Override
    public Journal<InventoryEntry> journal() {
        return direct.journal();
    }

    @Override
    public boolean isRolledBack() {
        return Blocking.join(direct.isRolledBack());
    }

    @Override
    public boolean acceptLoss() {
        return Blocking.join(direct.acceptLoss());
    }

    @Override
    public Inventory withBuyerCap(long quantity) {
        return inventories.inventory(direct.name(), retention, Checks.count("cap", quantity, Long.MAX_VALUE));
    }

    @Override
    public Inventory withRetention(Duration time) {
        return inventories.inventory(direct.name(), Checks.period("retention", time), cap);
    }

    @Override
    public Async async() {
        return direct.onExecutor();
    }

    @Override
    public String toString() {
        return direct.name().toString();
    }
}
