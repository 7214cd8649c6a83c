package dev.baton.core.counter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.ReturnKind;
import dev.baton.core.async.TimeBudget;
import dev.baton.core.async.Timing;
import dev.baton.core.store.InventoryStore;
import dev.baton.core.store.ObjectName;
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
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An inventory's operations. A script lets only a few reservations lapse, and says "ask again" where those that are
 * left could change its answer. An operation asks again until its time is up, and then leaves the rest to
 * {@link LapseSweeps}.
 */
record InventoryOperations(
        ReturnKind returns, ObjectName name, InventoryStore store, Timing timing, Versions versions, LapseSweeps sweeps)
        implements Inventory.Async {

    /** Returns the same operations, with futures that complete on the executor. */
    InventoryOperations onExecutor() {
        return new InventoryOperations(returns.callbacks().onExecutor(), name, store, timing, versions, sweeps);
    }

    Journal<InventoryEntry> journal() {
        return new JournalHandle<>(returns.callbacks(), timing, name, store.journal(), store::lapseSome);
    }

    @Override
    public CompletableFuture<Long> restock(String item, long quantity) {
        Checks.name("item", item);
        Checks.count("quantity", quantity, Long.MAX_VALUE);
        return write(deadline -> store.restock(item, quantity, deadline));
    }

    @Override
    public CompletableFuture<Boolean> stockIfAbsent(String item, long quantity) {
        Checks.name("item", item);
        checkArgument(quantity >= 0, "quantity must be zero or more, but is %s", quantity);
        return write(deadline -> store.stockIfAbsent(item, quantity, deadline));
    }

    @Override
    public CompletableFuture<StockResult> adjust(String id, String item, long delta) {
        Checks.name("adjustment id", id);
        Checks.name("item", item);
        checkArgument(delta != 0, "delta must not be zero");
        return write(deadline -> store.adjust(id, item, delta, deadline));
    }

    @Override
    public CompletableFuture<StockResult> setOnHand(String id, String item, long counted) {
        Checks.name("adjustment id", id);
        Checks.name("item", item);
        checkArgument(counted >= 0, "counted must be zero or more, but is %s", counted);
        return write(deadline -> store.setOnHand(id, item, counted, deadline));
    }

    @Override
    public CompletableFuture<StockResult> retire(String item) {
        Checks.name("item", item);
        return write(deadline -> store.retire(item, deadline));
    }

    @Override
    public CompletableFuture<Optional<Inventory.Stock>> stock(String item) {
        Checks.name("item", item);
        return returns.give(first(read(() -> store.stock(item))));
    }

    @Override
    public CompletableFuture<Page<Inventory.Item>> items(int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(store.items(null, max)));
    }

    @Override
    public CompletableFuture<Page<Inventory.Item>> items(String cursor, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(store.items(requireNonNull(cursor, "cursor"), max)));
    }

    @Override
    public CompletableFuture<OrderResult> deduct(Order order) {
        requireNonNull(order, "order");
        return write(deadline -> store.deduct(order, deadline));
    }

    @Override
    public CompletableFuture<OrderResult> reserve(Order order, Duration time) {
        requireNonNull(order, "order");
        Duration term = Checks.period("reservation time", time);
        return write(deadline -> store.reserve(order, term, deadline));
    }

    @Override
    public CompletableFuture<OrderResult> extend(String orderId, Duration time) {
        Checks.name("order id", orderId);
        Duration term = Checks.period("reservation time", time);
        return write(deadline -> store.extend(orderId, term, deadline));
    }

    @Override
    public CompletableFuture<OrderResult> confirm(String orderId) {
        return change(orderId, InventoryStore.OrderChange.CONFIRM);
    }

    @Override
    public CompletableFuture<OrderResult> cancel(String orderId) {
        return change(orderId, InventoryStore.OrderChange.CANCEL);
    }

    @Override
    public CompletableFuture<OrderResult> refund(String orderId) {
        return change(orderId, InventoryStore.OrderChange.REFUND);
    }

    @Override
    public CompletableFuture<OrderResult> refundPart(String refundId, String orderId, Map<String, Long> items) {
        Checks.name("refund id", refundId);
        Checks.name("order id", orderId);
        SortedMap<String, Long> basket = Checks.basket(items);
        return write(deadline -> store.refundPart(refundId, orderId, basket, deadline));
    }

    @Override
    public CompletableFuture<OrderResult> acknowledgeLapse(String orderId) {
        return change(orderId, InventoryStore.OrderChange.ACKNOWLEDGE_LAPSE);
    }

    @Override
    public CompletableFuture<Optional<Inventory.OrderRecord>> order(String orderId) {
        Checks.name("order id", orderId);
        return returns.give(first(read(() -> store.order(orderId))));
    }

    @Override
    public CompletableFuture<Page<Inventory.OrderRecord>> reservations(int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(store.reservations(null, max)));
    }

    @Override
    public CompletableFuture<Page<Inventory.OrderRecord>> reservations(String cursor, int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(store.reservations(requireNonNull(cursor, "cursor"), max)));
    }

    @Override
    public CompletableFuture<List<Inventory.OrderRecord>> lapsed(int max) {
        Checks.count("max", max, Checks.MOST_ITEMS);
        return returns.give(read(() -> store.lapsed(max)));
    }

    @Override
    public CompletableFuture<Long> clearBuyerCap(String buyer, String item) {
        Checks.name("buyer", buyer);
        Checks.name("item", item);
        return write(deadline -> store.clearBuyerCap(buyer, item, deadline));
    }

    @Override
    public CompletableFuture<Boolean> isRolledBack() {
        return returns.give(versions.isRolledBack(name));
    }

    @Override
    public CompletableFuture<Boolean> acceptLoss() {
        return returns.give(versions.acceptLoss(name));
    }

    private CompletableFuture<OrderResult> change(String orderId, InventoryStore.OrderChange change) {
        Checks.name("order id", orderId);
        return write(deadline -> store.change(orderId, change, deadline));
    }

    private <T> CompletableFuture<T> write(Function<Deadline, CompletableFuture<Optional<T>>> call) {
        return returns.give(new TimeBudget(timing, name).repeatWrite(call, this::leaveBacklogToSweep));
    }

    private <T> CompletableFuture<T> read(Supplier<CompletableFuture<Optional<T>>> call) {
        return new TimeBudget(timing, name).repeatRead(call, this::leaveBacklogToSweep);
    }

    /** Returns what the operation's time went on. */
    private String leaveBacklogToSweep() {
        sweeps.start(name, store::lapseSome);
        return "a backlog, such as of reservations that have lapsed. Their stock goes on returning, so try again";
    }

    private static <T> CompletableFuture<Optional<T>> first(CompletableFuture<List<T>> read) {
        return Futures.map(read, found -> found.stream().findFirst());
    }
}
