package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.counter.Stocks.HAT;
import static dev.baton.tck.counter.Stocks.INK;
import static dev.baton.tck.counter.Stocks.quantities;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Order;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Link;
import dev.baton.tck.history.Operation;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The rules for what an inventory writes to its journal. Those for the journal itself run on a ledger. */
public final class StockJournalRules {
    @Rule(
            id = "STOCK-20",
            on = {STANDALONE, CLUSTER},
            text = "An inventory's journal opens with the present stock, and then has one entry for each change by any"
                    + " client, a lapse included, and none for a repeat or a refusal.")
    public void hasEveryChange(Stage stage) {
        Inventory shop = stage.client().inventory("shop").withBuyerCap(9);
        shop.restock(HAT, 10);
        shop.deduct(Order.of("before", "ann", HAT, 1));
        shop.reserve(Order.of("held", "bo", HAT, 2), ofHours(1));
        stage.client().inventory("shop").journal().enable(100);

        shop.extend("held", ofHours(2));
        Instant heldUntil = shop.order("held").orElseThrow().time();
        for (int repeat = 0; repeat < 2; repeat++) {
            shop.confirm("held");
            shop.stockIfAbsent(INK, 5);
            shop.deduct(Order.of("both", "ann", Map.of(HAT, 3L, INK, 1L)));
            shop.deduct(Order.of("too many", "ann", HAT, 9));
            shop.refundPart("r", "both", Map.of(HAT, 1L));
            shop.adjust("broken", HAT, -1);
            shop.setOnHand("may", INK, 2);
            shop.clearBuyerCap("bo", HAT);
            shop.retire(INK);
            shop.refund("both");
            shop.reserve(Order.of("dropped", "bo", HAT, 1), ofHours(1));
            shop.cancel("dropped");
        }
        shop.reserve(Order.of("left", "cy", HAT, 4), ofMillis(1));
        stage.pass(ofMillis(5));
        assertThat(shop.journal().statement(HAT, 1).entries())
                .as("a lapse that no other call has come upon")
                .extracting(InventoryEntry::kind)
                .containsExactly(InventoryEntry.Kind.LAPSED);
        shop.acknowledgeLapse("left");

        List<InventoryEntry> entries = Stocks.entries(shop);
        assertThat(entries)
                .map(StockJournalRules::describe)
                .containsExactly(
                        "OPENING hat [7, 2, 1]",
                        "EXTENDED held bo hat [0, 0, 0]",
                        "CONFIRMED held bo hat [0, -2, 2]",
                        "RESTOCKED ink [5, 0, 0]",
                        "DEDUCTED both ann hat [-3, 0, 3] ink [-1, 0, 1]",
                        "REFUNDED both ann r hat [1, 0, -1]",
                        "ADJUSTED broken hat [-1, 0, 0]",
                        "COUNTED may ink [-2, 0, 0]",
                        "CAP_CLEARED bo hat [0, 0, 0]",
                        "RETIRED ink [-2, 0, 0] retired",
                        "REFUNDED both ann hat [2, 0, -2] ink [0, 0, -1] retired",
                        "RESERVED dropped bo hat [-1, 1, 0]",
                        "CANCELLED dropped bo hat [1, -1, 0]",
                        "RESERVED left cy hat [-4, 4, 0]",
                        "LAPSED left cy hat [4, -4, 0]",
                        "LAPSE_ACKNOWLEDGED left cy");
        assertThat(entries.get(1).lapsesAt()).contains(heldUntil);
        assertThat(entries.get(11).lapsesAt()).contains(entries.get(11).time().plus(ofHours(1)));
        assertThat(entries.get(14).change(HAT).map(change -> quantities(change.after())))
                .contains(List.of(6L, 0L, 3L));
    }

    @Rule(
            id = "STOCK-21",
            text =
                    "With a journal, all of an inventory's calls are linearizable, with or without faults, and its entries"
                            + " add up to the stock.")
    public void replaysUnderFaults(Stage stage) {
        Operation.requireLinearizable(
                stage, StockModel.EMPTY, StockOperations.openingWithJournal(), StockOperations.all());
    }

    @Rule(
            id = "STOCK-22",
            text = "A journal that is turned on amid a crowd of sales and lapsing reservations, whose replies are being"
                    + " dropped, adds up to the stock.")
    public void opensAmidTraffic(Stage stage) {
        int count = stage.full() ? 20_000 : 600;
        Link link = stage.link();
        Inventory shop = link.client().inventory("shop");
        Inventory operator = stage.client().inventory("shop");
        shop.restock(HAT, count);
        many(count, i -> {
            if (i % 100 == 0) {
                link.dropReply(Aim.script("inventory/write"));
            }
            if (i == count / 3) {
                operator.journal().enable(3L * count);
            }
            Order order = Order.of("o" + i, "ann", HAT, 1);
            return i % 2 == 0 ? shop.async().deduct(order) : shop.async().reserve(order, ofMillis(1 + i % 20));
        });
        stage.pass(ofMillis(25));
        Stocks.requireHats(operator, count / 2, 0, count / 2);
        shop.deduct(Order.of("the rest", "bo", HAT, count / 2));

        assertThat(Stocks.replay(operator)).isEqualTo(Map.of(HAT, List.of(0L, 0L, (long) count)));
    }

    private static String describe(InventoryEntry entry) {
        StringJoiner words = new StringJoiner(" ").add(entry.kind().name());
        for (Optional<String> word : List.of(entry.id(), entry.buyer(), entry.refundId())) {
            word.ifPresent(words::add);
        }
        for (InventoryEntry.Change change : entry.changes()) {
            words.add(change.item() + " " + quantities(change.difference()) + (change.isRetired() ? " retired" : ""));
        }
        return words.toString();
    }
}
