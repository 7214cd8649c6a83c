package dev.baton.counter;

import dev.baton.Page;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Stock, and the orders against it. Each call is atomic and takes effect at most once. No quantity is ever negative,
 * and available, reserved and sold add up to what was stocked and not written off. One inventory lives in one Cluster
 * slot.
 *
 * <p>Orders, adjustments and partial refunds each have ids of their own, which make them safe to repeat. One that was
 * refused leaves no record, so its id can be tried again.
 *
 * <p>A call whose answer depends on reservations that have lapsed first returns their stock. If there are too many for
 * its call timeout, it throws {@link dev.baton.UnavailableException}, and the client returns the rest in the background.
 */
public interface Inventory {
    /** Returns this inventory's name. */
    String name();

    /**
     * Adds a positive quantity to an item's stock, and returns how much is available. A retired item goes on sale again.
     *
     * @throws CounterOverflowException if all that was ever stocked of it would not be a {@code long}
     */
    long restock(String item, long quantity);

    /** Stocks an item, with zero or more, unless it was ever stocked. Returns whether it was new. */
    boolean stockIfAbsent(String item, long quantity);

    /**
     * Corrects what is available of an item, up or down, once for an id. It never touches what is reserved or sold, so it
     * refuses to take more than is available.
     *
     * @param delta not zero
     * @throws CounterOverflowException as {@link #restock} does
     */
    StockResult adjust(String id, String item, long delta);

    /**
     * Sets an item's stock to what has been counted, once for an id, which it shares with {@link #adjust}. Reserved units
     * are still on the shelf, so {@code counted} less those becomes available. It refuses a count below what is reserved.
     *
     * @param counted zero or more, without the units that are sold
     * @throws CounterOverflowException as {@link #restock} does
     */
    StockResult setOnHand(String id, String item, long counted);

    /**
     * Takes an item off sale and writes off what is available, unless some of it is reserved. Orders, adjustments and
     * reads then take it for unknown, and {@link #stockIfAbsent} leaves it alone. Its sales can still be refunded, and
     * those units are written off too. Only {@link #restock} brings it back.
     */
    StockResult retire(String item);

    /** Returns an item's stock, unless it was never stocked or is retired. */
    Optional<Stock> stock(String item);

    /**
     * Returns the first page of the items, in no particular order, with up to {@code max} of them, which is 1 to 250. An
     * item that is on sale from the first page to the last is on one of them, and may be on more than one.
     */
    Page<Item> items(int max);

    /** Returns the page of the items that a cursor of {@link #items(int)} leads to. */
    Page<Item> items(String cursor, int max);

    /** Sells all of an order's items, or none. */
    OrderResult deduct(Order order);

    /**
     * Sets all of an order's items aside, or none. After {@code time} they return, and so does the buyer's allowance.
     */
    OrderResult reserve(Order order, Duration time);

    /**
     * Has a reservation last for at least {@code time} from now. It is never shortened, so this is safe to repeat. The
     * outcome is {@code APPLIED} if the order is still reserved, and {@code CONFLICT} if it has lapsed or moved on.
     */
    OrderResult extend(String orderId, Duration time);

    /** Sells a reserved order. Exactly one of confirming, cancelling and lapsing happens to a reservation. */
    OrderResult confirm(String orderId);

    /** Returns a reserved order's stock and its buyer's allowance. */
    OrderResult cancel(String orderId);

    /** Returns a sold order's stock and its buyer's allowance, or what {@link #refundPart} has left of those. */
    OrderResult refund(String orderId);

    /**
     * Returns some of a sold order's stock, and that much of its buyer's allowance, once for a refund's id. The order
     * stays sold until nothing is left of it. A refund of more than is left changes nothing, and is a {@code CONFLICT}
     * that names the item.
     *
     * @param refundId unique in this inventory, and not only in the order
     * @param items positive quantities of 1 to 250 items
     */
    OrderResult refundPart(String refundId, String orderId, Map<String, Long> items);

    /** Returns an order's record. */
    Optional<OrderRecord> order(String orderId);

    /**
     * Returns the first page of the orders that are reserved, with up to {@code max} of them, which is 1 to 250. Those that
     * lapse soonest come first. One that is reserved from the first page to the last is on exactly one of them, unless it
     * is extended meanwhile, which can show it again.
     */
    Page<OrderRecord> reservations(int max);

    /** Returns the page of the reservations that a cursor of {@link #reservations(int)} leads to. */
    Page<OrderRecord> reservations(String cursor, int max);

    /** Returns up to {@code max} (at most 250) lapsed orders that have not been acknowledged, the oldest first. */
    List<OrderRecord> lapsed(int max);

    /** Takes a lapsed order off the list of {@link #lapsed}. */
    OrderResult acknowledgeLapse(String orderId);

    /**
     * Returns a handle that lets a buyer have at most this much of each item. Only orders made under a cap count
     * towards one.
     */
    Inventory withBuyerCap(long quantity);

    /**
     * Gives a buyer the whole cap for an item again, and returns how much had been counted towards it. An earlier order
     * that is refunded, is cancelled or lapses still gives allowance back, though never beyond the cap. So the buyer never
     * has more than the cap and what was cleared.
     *
     * <p>It has no id: a repeat also clears what the buyer has ordered since.
     */
    long clearBuyerCap(String buyer, String item);

    /**
     * Returns a handle that keeps an order's record for {@code time} after its last change, and the id of an adjustment or
     * a partial refund for as long. Default: 7 days.
     */
    Inventory withRetention(Duration time);

    /** Returns the record of this inventory's changes, which is off until it is {@linkplain Journal#enable enabled}. */
    Journal<InventoryEntry> journal();

    /**
     * Returns whether the server has lost acknowledged writes of this inventory, so that writes throw {@link
     * RolledBackException} until {@link #acceptLoss}. A loss is known once a client that had seen those writes has reconnected.
     */
    boolean isRolledBack();

    /**
     * Lets writes go on from the stock that the server has now, after a {@link RolledBackException}. Returns whether they
     * were being refused. Lost writes stay lost, so compare with your own records and correct what differs.
     */
    boolean acceptLoss();

    /** Returns the asynchronous form. */
    Async async();

    /** One item's quantities. */
    interface Stock {
        /** Returns how much can be ordered. */
        long available();

        /** Returns how much is set aside. */
        long reserved();

        /** Returns how much is sold. */
        long sold();
    }

    /** An item in a listing. */
    interface Item extends Stock {
        /** Returns its name. */
        String name();
    }

    /** An order that was accepted. */
    interface OrderRecord {
        /** Returns the order. */
        Order order();

        /** Returns where it stands. */
        OrderState state();

        /** Returns when it last changed, or for a reservation when it will lapse, on the server's clock. */
        Instant time();

        /** Returns how much has been refunded of each item of which any has, in the order of their names. */
        Map<String, Long> refunded();
    }

    /** The operations of an {@link Inventory}, without blocking. */
    interface Async {
        /** As {@link Inventory#restock}. */
        CompletableFuture<Long> restock(String item, long quantity);

        /** As {@link Inventory#stockIfAbsent}. */
        CompletableFuture<Boolean> stockIfAbsent(String item, long quantity);

        /** As {@link Inventory#adjust}. */
        CompletableFuture<StockResult> adjust(String id, String item, long delta);

        /** As {@link Inventory#setOnHand}. */
        CompletableFuture<StockResult> setOnHand(String id, String item, long counted);

        /** As {@link Inventory#retire}. */
        CompletableFuture<StockResult> retire(String item);

        /** As {@link Inventory#stock}. */
        CompletableFuture<Optional<Stock>> stock(String item);

        /** As {@link Inventory#items(int)}. */
        CompletableFuture<Page<Item>> items(int max);

        /** As {@link Inventory#items(String, int)}. */
        CompletableFuture<Page<Item>> items(String cursor, int max);

        /** As {@link Inventory#deduct}. */
        CompletableFuture<OrderResult> deduct(Order order);

        /** As {@link Inventory#reserve}. */
        CompletableFuture<OrderResult> reserve(Order order, Duration time);

        /** As {@link Inventory#extend}. */
        CompletableFuture<OrderResult> extend(String orderId, Duration time);

        /** As {@link Inventory#confirm}. */
        CompletableFuture<OrderResult> confirm(String orderId);

        /** As {@link Inventory#cancel}. */
        CompletableFuture<OrderResult> cancel(String orderId);

        /** As {@link Inventory#refund}. */
        CompletableFuture<OrderResult> refund(String orderId);

        /** As {@link Inventory#refundPart}. */
        CompletableFuture<OrderResult> refundPart(String refundId, String orderId, Map<String, Long> items);

        /** As {@link Inventory#order}. */
        CompletableFuture<Optional<OrderRecord>> order(String orderId);

        /** As {@link Inventory#reservations(int)}. */
        CompletableFuture<Page<OrderRecord>> reservations(int max);

        /** As {@link Inventory#reservations(String, int)}. */
        CompletableFuture<Page<OrderRecord>> reservations(String cursor, int max);

        /** As {@link Inventory#lapsed}. */
        CompletableFuture<List<OrderRecord>> lapsed(int max);

        /** As {@link Inventory#acknowledgeLapse}. */
        CompletableFuture<OrderResult> acknowledgeLapse(String orderId);

        /** As {@link Inventory#clearBuyerCap}. */
        CompletableFuture<Long> clearBuyerCap(String buyer, String item);

        /** As {@link Inventory#isRolledBack}. */
        CompletableFuture<Boolean> isRolledBack();

        /** As {@link Inventory#acceptLoss}. */
        CompletableFuture<Boolean> acceptLoss();
    }
}
