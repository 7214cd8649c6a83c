package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.MILLISECOND;
import static dev.baton.simulation.Scheduler.SECOND;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.baton.Baton;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.counter.OrderState;
import dev.baton.counter.StockResult;
import dev.baton.simulation.Operation.Effect;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Programs that stock, correct and order an item, with reservations that are extended, confirmed, cancelled or left to
 * lapse. Some runs have a buyer's cap. Some turn the journal on along the way, and it must then add up to the stock.
 */
final class InventoryWorkload implements Workload {
    private static final String ITEM = "hat";
    private static final String BUYER = "ann";
    private static final long CAP = 8;
    private static final int ONE_PAGE = 250;
    private static final int JOURNAL_CAPACITY = 10_000;

    private final Simulation run;
    private final long cap;
    private final boolean hasJournal;
    private final History<InventoryState> history;
    private final RollbackCheck rollback;
    private int orders;
    private int otherIds;

    InventoryWorkload(Simulation run) {
        this.run = run;
        cap = run.chance.between(0, 2) == 0 ? CAP : 0;
        hasJournal = run.chance.between(0, 1) == 0;
        history = new History<>(run, InventoryState.empty(cap));
        rollback = new RollbackCheck(run);
    }

    @Override
    public void start() {
        run.survivor().after(0, () -> history.make(run.survivor(), restock(10), () -> {}));
        if (hasJournal) {
            run.survivor()
                    .after(run.chance.upTo(2 * SECOND), () -> history.make(run.survivor(), enableJournal(), () -> {}));
        }
        run.startPrograms(run.chance.between(2, 4), 2 * SECOND, (client, next) -> rollback.add(step(client, next)));
    }

    @Override
    public void finish() {
        history.finish(List.of(stock()));
        rollback.finish(() -> shop(run.survivor().baton).async().acceptLoss());
        // A fault may have kept the journal off, or a restart may have lost it.
        history.finish(
                hasJournal
                        ? List.of(restock(1), stock(), enableJournal(), replayJournal())
                        : List.of(restock(1), stock()));
    }

    @Override
    public boolean keeps(String key) {
        return key.matches(".*inventory:\\{shop}(:version|:buyers|:open|:pending|:reserved|:lapsed|:journal)?");
    }

    private Call<?> step(ClientProcess client, Runnable next) {
        String recent = "o" + run.chance.between(Math.max(0, orders - 3), orders);
        int choice = run.chance.between(0, 21);
        if (choice <= 5) {
            return reserveOrExtend(client, choice <= 3 ? "o" + ++orders : recent, choice <= 3, next);
        }
        Operation<InventoryState> operation = switch (choice) {
            case 6, 7 -> deduct("o" + ++orders);
            case 8, 9 -> close("confirm", recent, Inventory.Async::confirm, OrderState.RESERVED, OrderState.SOLD);
            case 10 -> close("cancel", recent, Inventory.Async::cancel, OrderState.RESERVED, OrderState.CANCELLED);
            case 11 -> close("refund", recent, Inventory.Async::refund, OrderState.SOLD, OrderState.REFUNDED);
            case 12 -> refundPart(recent, run.chance.between(1, 2));
            case 13, 14 -> restock(run.chance.between(1, 5));
            case 15 -> adjust(run.chance.between(0, 1) == 0 ? -3 : 2);
            case 16 -> setOnHand(run.chance.between(0, 12));
            case 17 -> of("retire", shop -> shop.retire(ITEM).thenApply(StockResult::outcome), InventoryState::retire);
            case 18 -> of("clearBuyerCap", shop -> shop.clearBuyerCap(BUYER, ITEM), InventoryState::clearCap);
            case 19 -> items();
            case 20 -> reservations();
            default -> stock();
        };
        return history.make(client, operation, next);
    }

    private Call<?> reserveOrExtend(ClientProcess client, String id, boolean isNew, Runnable next) {
        long time = SECOND / 10 + run.chance.upTo(3 * SECOND);
        Duration duration = Duration.ofMillis(time / MILLISECOND);
        String term = isNew ? id : nextId();
        Order order = newOrder(id);
        Operation<InventoryState> operation = isNew
                ? of(
                        "reserve for " + duration + " " + order,
                        shop -> shop.reserve(order, duration).thenApply(OrderResult::outcome),
                        state -> state.place(id, order.items().get(ITEM), OrderState.RESERVED))
                : of(
                        "extend " + id + " for " + duration,
                        shop -> shop.extend(id, duration).thenApply(OrderResult::outcome),
                        state -> state.extend(id, term));
        Call<?> call = history.make(client, operation, next);
        history.expire(call, time, state -> state.endTerm(id, term));
        return call;
    }

    private Operation<InventoryState> deduct(String id) {
        Order order = newOrder(id);
        return of(
                "deduct " + order,
                shop -> shop.deduct(order).thenApply(OrderResult::outcome),
                state -> state.place(id, order.items().get(ITEM), OrderState.SOLD));
    }

    private Operation<InventoryState> close(
            String verb,
            String id,
            BiFunction<Inventory.Async, String, CompletableFuture<OrderResult>> call,
            OrderState from,
            OrderState to) {
        return of(
                verb + " " + id,
                shop -> call.apply(shop, id).thenApply(OrderResult::outcome),
                state -> state.close(id, from, to));
    }

    private Operation<InventoryState> refundPart(String id, long quantity) {
        String refundId = nextId();
        return of(
                "refund " + quantity + " of " + id,
                shop -> shop.refundPart(refundId, id, Map.of(ITEM, quantity)).thenApply(OrderResult::outcome),
                state -> state.refundPart(id, quantity));
    }

    private Operation<InventoryState> restock(long quantity) {
        return of("restock " + quantity, shop -> shop.restock(ITEM, quantity), state -> state.restock(quantity));
    }

    private Operation<InventoryState> adjust(long delta) {
        String id = nextId();
        return of(
                "adjust by " + delta,
                shop -> shop.adjust(id, ITEM, delta).thenApply(StockResult::outcome),
                state -> state.adjust(delta));
    }

    private Operation<InventoryState> setOnHand(long counted) {
        String id = nextId();
        return of(
                "setOnHand " + counted,
                shop -> shop.setOnHand(id, ITEM, counted).thenApply(StockResult::outcome),
                state -> state.setOnHand(counted));
    }

    private Operation<InventoryState> stock() {
        return of(
                "stock",
                shop -> shop.stock(ITEM).thenApply(found -> found.map(InventoryWorkload::quantities)),
                InventoryWorkload::stockIfOnSale);
    }

    private Operation<InventoryState> items() {
        return of(
                "items",
                shop -> shop.items(ONE_PAGE)
                        .thenApply(page -> page.items().stream().findFirst().map(InventoryWorkload::quantities)),
                InventoryWorkload::stockIfOnSale);
    }

    private Operation<InventoryState> reservations() {
        return of(
                "reservations",
                shop -> shop.reservations(ONE_PAGE)
                        .thenApply(page -> page.items().stream()
                                .map(open -> open.order().id())
                                .sorted()
                                .toList()),
                state -> state.unchanged(
                        Maps.filterValues(state.orders(), order -> order.state() == OrderState.RESERVED)
                                .keySet()
                                .stream()
                                .sorted()
                                .toList()));
    }

    private Operation<InventoryState> enableJournal() {
        return new Operation<>(
                "inventory.journal.enable",
                baton -> shop(baton).journal().async().enable(JOURNAL_CAPACITY).thenApply(wasOff -> "on"),
                state -> state.unchanged("on"));
    }

    private Operation<InventoryState> replayJournal() {
        return new Operation<>(
                "inventory.journal.read, added up",
                baton -> addUp(shop(baton).journal().async(), JournalCursor.START, List.of(0L, 0L, 0L)),
                state -> state.unchanged(state.quantities()));
    }

    private static CompletableFuture<List<Long>> addUp(
            Journal.Async<InventoryEntry> journal, JournalCursor after, List<Long> earlier) {
        return journal.read(after, ONE_PAGE).thenCompose(page -> {
            List<Long> total = page.entries().stream()
                    .flatMap(entry -> entry.changes().stream())
                    .map(change -> quantities(change.difference()))
                    .reduce(
                            earlier,
                            (a, b) -> Streams.zip(a.stream(), b.stream(), Long::sum)
                                    .toList());
            return page.hasMore() ? addUp(journal, page.next(), total) : completedFuture(total);
        });
    }

    private static Effect<InventoryState> stockIfOnSale(InventoryState state) {
        return state.unchanged(state.isOnSale() ? Optional.of(state.quantities()) : Optional.empty());
    }

    private static List<Long> quantities(Inventory.Stock stock) {
        return List.of(stock.available(), stock.reserved(), stock.sold());
    }

    private Order newOrder(String id) {
        return Order.of(id, BUYER, ITEM, run.chance.between(1, 4));
    }

    private String nextId() {
        return "n" + ++otherIds;
    }

    private Inventory shop(Baton baton) {
        Inventory shop = baton.inventory("shop");
        return cap > 0 ? shop.withBuyerCap(cap) : shop;
    }

    private Operation<InventoryState> of(
            String label,
            Function<Inventory.Async, CompletableFuture<?>> call,
            Function<InventoryState, Effect<InventoryState>> model) {
        return new Operation<>(
                "inventory." + label, baton -> call.apply(shop(baton).async()), model);
    }
}
