package dev.baton.core.store.redis;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.InventoryStore;
import dev.baton.core.store.JournalStore;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.VersionWitness;
import dev.baton.counter.CounterOverflowException;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.counter.StockResult;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An inventory's calls, to the scripts {@code inventory/read} and {@code inventory/write}. */
final class RedisInventoryStore implements InventoryStore {
    // The outcomes of inventory/write.
    private static final int ASK_AGAIN = -1;
    private static final int APPLIED = 0;
    private static final int DUPLICATE = 1;
    private static final int CONFLICT = 2;
    private static final int TOO_FEW = 3;
    private static final int OVER_CAP = 4;
    private static final int UNKNOWN_ITEM = 5;
    private static final int UNKNOWN_ORDER = 6;
    private static final int STILL_RESERVED = 7;
    private static final int OVERFLOW = 8;

    private static final int NO_STATE = -1;
    private static final int WORK_OF_A_CHANGE = 4;

    private static final Optional<OrderResult> SOLD = placed(OrderState.SOLD);
    private static final Optional<OrderResult> RESERVED = placed(OrderState.RESERVED);

    private final CallPath path;
    private final ObjectName name;
    private final VersionWitness witness;
    private final String key;
    private final RedisJournalStore.Keys journalKeys;
    private final Route reads;
    private final Route writes;

    private record Result(OrderResult.Outcome outcome, Optional<OrderState> state, Optional<String> item)
            implements OrderResult {}

    private record ItemResult(StockResult.Outcome outcome, long available, long change) implements StockResult {}

    RedisInventoryStore(
            CallPath path, Keyspace keys, ObjectName name, Duration retention, long buyerCap, VersionWitness witness) {
        this.path = path;
        this.name = name;
        this.witness = witness;
        key = keys.key(name);
        String open = key + ":open";
        String openBehindFence = key + ":pending";
        String reserved = key + ":reserved";
        journalKeys = new RedisJournalStore.Keys(key, key, open, openBehindFence, reserved);
        List<String> all = List.of(
                key,
                key + ":buyers",
                open,
                reserved,
                key + ":lapsed",
                openBehindFence,
                RedisJournalStore.keyBeside(key));
        reads = Route.of(Script.INVENTORY_READ, Route.Effect.READ, name, all);
        writes = reads.alsoWith(RedisVersionStore.keyBeside(key))
                .to(Script.INVENTORY_WRITE, Route.Effect.WITH_RECEIPT, retention.toMillis(), buyerCap);
    }

    @Override
    public CompletableFuture<Optional<Long>> restock(String item, long quantity, Deadline deadline) {
        return changeItem(
                item, request -> request.arg("restock").arg(item).arg(quantity), StockResult::available, deadline);
    }

    @Override
    public CompletableFuture<Optional<Boolean>> stockIfAbsent(String item, long quantity, Deadline deadline) {
        return changeItem(
                item,
                request -> request.arg("stock").arg(item).arg(quantity),
                result -> result.outcome() == StockResult.Outcome.APPLIED,
                deadline);
    }

    @Override
    public CompletableFuture<Optional<StockResult>> adjust(String id, String item, long delta, Deadline deadline) {
        return correct("adjust", id, item, delta, deadline);
    }

    @Override
    public CompletableFuture<Optional<StockResult>> setOnHand(String id, String item, long counted, Deadline deadline) {
        return correct("count", id, item, counted, deadline);
    }

    @Override
    public CompletableFuture<Optional<StockResult>> retire(String item, Deadline deadline) {
        return changeItem(item, request -> request.arg("retire").arg(item), result -> result, deadline);
    }

    /** The reply has what was cleared where others have what is available. */
    @Override
    public CompletableFuture<Optional<Long>> clearBuyerCap(String buyer, String item, Deadline deadline) {
        return changeItem(
                item,
                request -> request.arg("clear_cap")
                        .arg(InventoryFormat.buyer(buyer))
                        .arg(item),
                StockResult::available,
                deadline);
    }

    @Override
    public CompletableFuture<Optional<OrderResult>> deduct(Order order, Deadline deadline) {
        return place("deduct", order, request -> {}, SOLD, deadline);
    }

    @Override
    public CompletableFuture<Optional<OrderResult>> reserve(Order order, Duration time, Deadline deadline) {
        return place("reserve", order, request -> request.arg(time), RESERVED, deadline);
    }

    @Override
    public CompletableFuture<Optional<OrderResult>> change(String orderId, OrderChange change, Deadline deadline) {
        String action = switch (change) {
            case CONFIRM -> "confirm";
            case CANCEL -> "cancel";
            case REFUND -> "refund";
            case ACKNOWLEDGE_LAPSE -> "acknowledge";
        };
        return path.submit(changeOrder(action, orderId, request -> {}).endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<OrderResult>> extend(String orderId, Duration time, Deadline deadline) {
        return path.submit(
                changeOrder("extend", orderId, request -> request.arg(time)).endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<OrderResult>> refundPart(
            String refundId, String orderId, SortedMap<String, Long> items, Deadline deadline) {
        byte[] basket = InventoryFormat.basket(items);
        Consumer<Request> refund = request ->
                request.key(key + ":refund:" + refundId).arg(refundId).arg(basket);
        return path.submit(changeOrder("refund_part", orderId, refund)
                .weighing(WORK_OF_A_CHANGE + items.size(), basket.length)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<List<Inventory.Stock>>> stock(String item) {
        return readList(request -> request.arg("stock").arg(item), InventoryFormat::readStock);
    }

    @Override
    public CompletableFuture<Optional<List<Inventory.OrderRecord>>> order(String orderId) {
        return readList(
                request -> request.key(orderKey(orderId)).arg("order").arg(orderId), InventoryFormat::readOrder);
    }

    @Override
    public CompletableFuture<Optional<List<Inventory.OrderRecord>>> lapsed(int max) {
        return readList(request -> request.arg("lapsed").arg(max), InventoryFormat::readOrder);
    }

    @Override
    public Supplier<CompletableFuture<Optional<Page<Inventory.Item>>>> items(@Nullable String cursor, int max) {
        HashCursor place = HashCursor.parse(cursor);
        return () -> read(
                request -> request.arg("items").arg(place.start()).arg(HashCursor.countFor(max)), (reply, found) -> {
                    String endedAt = reply.text();
                    return place.page(reply.list(found, InventoryFormat::readItem), endedAt, max, Inventory.Item::name);
                });
    }

    @Override
    public Supplier<CompletableFuture<Optional<Page<Inventory.OrderRecord>>>> reservations(
            @Nullable String cursor, int max) {
        LapseCursor place = LapseCursor.parse(cursor);
        return () -> read(
                request ->
                        request.arg("reservations").arg(max).arg(place.micros()).arg(place.id()),
                (reply, found) -> {
                    String micros = reply.text();
                    String id = reply.text();
                    Optional<String> next = id.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new LapseCursor(Long.parseLong(micros), id).text());
                    return Page.of(reply.list(found, InventoryFormat::readOrder), next);
                });
    }

    @Override
    public JournalStore<InventoryEntry> journal() {
        return new RedisJournalStore<>(path, name, witness, journalKeys, StoredInventoryEntry::of);
    }

    @Override
    public CompletableFuture<Boolean> lapseSome() {
        return path.submitAlone(
                new Call<>(reads, request -> request.arg("lapse"), reply -> reply.number() == ASK_AGAIN));
    }

    private CompletableFuture<Optional<StockResult>> correct(
            String action, String id, String item, long number, Deadline deadline) {
        Consumer<Request> encode = request -> request.key(key + ":adjustment:" + id)
                .arg(action)
                .arg(id)
                .arg(item)
                .arg(number);
        return changeItem(item, encode, result -> result, deadline);
    }

    private <T> CompletableFuture<Optional<T>> changeItem(
            String item, Consumer<Request> encode, Function<StockResult, T> toAnswer, Deadline deadline) {
        Function<Reply, Optional<T>> decode = reply -> {
            int code = (int) reply.number();
            long available = reply.decimalLong();
            long change = reply.decimalLong();
            if (code == OVERFLOW) {
                throw new CounterOverflowException(
                        "The stock of \"" + item + "\" in " + name + " would overflow, so nothing changed");
            }
            return code == ASK_AGAIN
                    ? Optional.empty()
                    : Optional.of(toAnswer.apply(new ItemResult(stockOutcome(code), available, change)));
        };
        return path.submit(write(encode, decode).endingBy(deadline));
    }

    private CompletableFuture<Optional<OrderResult>> place(
            String action, Order order, Consumer<Request> rest, Optional<OrderResult> ifPlaced, Deadline deadline) {
        String record = orderKey(order.id());
        byte[] buyer = InventoryFormat.buyer(order.buyer());
        byte[] basket = InventoryFormat.basket(order.items());
        Call<Optional<OrderResult>> call = write(
                request ->
                        rest.accept(request.key(record).arg(action).arg(buyer).arg(basket)),
                reply -> {
                    int code = (int) reply.number();
                    return code == APPLIED ? ifPlaced : readOrderResult(code, reply);
                });
        return path.submit(call.weighing(1 + order.items().size(), buyer.length + basket.length)
                .endingBy(deadline));
    }

    private Call<Optional<OrderResult>> changeOrder(String action, String orderId, Consumer<Request> rest) {
        String record = orderKey(orderId);
        return write(
                        request -> rest.accept(request.key(record).arg(action).arg(orderId)),
                        reply -> readOrderResult((int) reply.number(), reply))
                .weighing(WORK_OF_A_CHANGE, 0);
    }

    private <T> Call<T> write(Consumer<Request> encode, Function<Reply, T> decode) {
        return RedisVersionStore.guardedWrite(writes, witness, encode, decode);
    }

    private <T> CompletableFuture<Optional<List<T>>> readList(Consumer<Request> encode, Function<Reply, T> each) {
        return read(encode, (reply, found) -> reply.list(found, each));
    }

    /** {@code decode} is given the rest of the reply, and how many things were found. */
    private <T> CompletableFuture<Optional<T>> read(Consumer<Request> encode, BiFunction<Reply, Long, T> decode) {
        return path.submitAlone(new Call<>(reads, encode, reply -> {
            long found = reply.number();
            return found == ASK_AGAIN ? Optional.empty() : Optional.of(decode.apply(reply, found));
        }));
    }

    private String orderKey(String orderId) {
        return key + ":order:" + orderId;
    }

    private static Optional<OrderResult> placed(OrderState state) {
        return Optional.of(new Result(OrderResult.Outcome.APPLIED, Optional.of(state), Optional.empty()));
    }

    /** Reads what follows an outcome. */
    private static Optional<OrderResult> readOrderResult(int code, Reply reply) {
        Optional<OrderState> state =
                Optional.of(reply.number()).filter(found -> found != NO_STATE).map(InventoryFormat::state);
        Optional<String> item = Optional.of(reply.text()).filter(text -> !text.isEmpty());
        return code == ASK_AGAIN ? Optional.empty() : Optional.of(new Result(orderOutcome(code), state, item));
    }

    private static OrderResult.Outcome orderOutcome(int code) {
        return switch (code) {
            case APPLIED -> OrderResult.Outcome.APPLIED;
            case DUPLICATE -> OrderResult.Outcome.DUPLICATE;
            case CONFLICT -> OrderResult.Outcome.CONFLICT;
            case TOO_FEW -> OrderResult.Outcome.SOLD_OUT;
            case OVER_CAP -> OrderResult.Outcome.OVER_CAP;
            case UNKNOWN_ITEM -> OrderResult.Outcome.UNKNOWN_ITEM;
            case UNKNOWN_ORDER -> OrderResult.Outcome.UNKNOWN_ORDER;
            default -> throw new IllegalStateException("An order has no outcome " + code);
        };
    }

    private static StockResult.Outcome stockOutcome(int code) {
        return switch (code) {
            case APPLIED -> StockResult.Outcome.APPLIED;
            case DUPLICATE -> StockResult.Outcome.DUPLICATE;
            case CONFLICT -> StockResult.Outcome.CONFLICT;
            case TOO_FEW -> StockResult.Outcome.SHORTFALL;
            case UNKNOWN_ITEM -> StockResult.Outcome.UNKNOWN_ITEM;
            case STILL_RESERVED -> StockResult.Outcome.STILL_RESERVED;
            default -> throw new IllegalStateException("An item has no outcome " + code);
        };
    }
}
