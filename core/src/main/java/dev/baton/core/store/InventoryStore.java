package dev.baton.core.store;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One inventory on the server. {@link Inventory} says what each operation does.
 *
 * <p>One call lets only a few overdue reservations lapse. Where those that are left could change its answer, it does
 * nothing else and gives an empty {@link Optional}, which means "ask again".
 */
public interface InventoryStore {
    /** What can become of an order that has been placed. */
    enum OrderChange {
        CONFIRM,
        CANCEL,
        REFUND,
        ACKNOWLEDGE_LAPSE
    }

    CompletableFuture<Optional<Long>> restock(String item, long quantity, Deadline deadline);

    CompletableFuture<Optional<Boolean>> stockIfAbsent(String item, long quantity, Deadline deadline);

    CompletableFuture<Optional<StockResult>> adjust(String id, String item, long delta, Deadline deadline);

    CompletableFuture<Optional<StockResult>> setOnHand(String id, String item, long counted, Deadline deadline);

    CompletableFuture<Optional<StockResult>> retire(String item, Deadline deadline);

    CompletableFuture<Optional<Long>> clearBuyerCap(String buyer, String item, Deadline deadline);

    CompletableFuture<Optional<OrderResult>> deduct(Order order, Deadline deadline);

    CompletableFuture<Optional<OrderResult>> reserve(Order order, Duration time, Deadline deadline);

    CompletableFuture<Optional<OrderResult>> change(String orderId, OrderChange change, Deadline deadline);

    CompletableFuture<Optional<OrderResult>> extend(String orderId, Duration time, Deadline deadline);

    CompletableFuture<Optional<OrderResult>> refundPart(
            String refundId, String orderId, SortedMap<String, Long> items, Deadline deadline);

    /** Its list is empty if the item is unknown. */
    CompletableFuture<Optional<List<Inventory.Stock>>> stock(String item);

    /** Its list is empty if the order is unknown. */
    CompletableFuture<Optional<List<Inventory.OrderRecord>>> order(String orderId);

    CompletableFuture<Optional<List<Inventory.OrderRecord>>> lapsed(int max);

    /**
     * Returns a read of the first page, or of the one that a cursor leads to. The read may be made more than once.
     *
     * @throws IllegalArgumentException if the cursor is not from this kind of listing
     */
    Supplier<CompletableFuture<Optional<Page<Inventory.Item>>>> items(@Nullable String cursor, int max);

    /** As {@link #items}. */
    Supplier<CompletableFuture<Optional<Page<Inventory.OrderRecord>>>> reservations(@Nullable String cursor, int max);

    JournalStore<InventoryEntry> journal();

    /** Lets some overdue reservations lapse. Its answer is whether more are left. */
    CompletableFuture<Boolean> lapseSome();
}
