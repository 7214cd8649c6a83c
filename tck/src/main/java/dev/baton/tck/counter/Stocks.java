package dev.baton.tck.counter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.Journal;
import dev.baton.counter.JournalCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the rules for inventories share. */
final class Stocks {
    static final String HAT = "hat";
    static final String INK = "ink";

    private Stocks() {}

    /** Returns available, reserved and sold. */
    static List<Long> quantities(Inventory.Stock stock) {
        return List.of(stock.available(), stock.reserved(), stock.sold());
    }

    static void requireHats(Inventory shop, long available, long reserved, long sold) {
        assertThat(quantities(shop.stock(HAT).orElseThrow()))
                .as("available, reserved and sold")
                .containsExactly(available, reserved, sold);
    }

    /** Returns all of the journal's entries. */
    static List<InventoryEntry> entries(Inventory shop) {
        Journal.Page<InventoryEntry> page = shop.journal().read(JournalCursor.START, 250);
        List<InventoryEntry> entries = new ArrayList<>(page.entries());
        while (page.hasMore()) {
            page = shop.journal().read(page.next(), 250);
            entries.addAll(page.entries());
        }
        return entries;
    }

    /** Returns each item's {@link #quantities} as the sum of its changes in the journal. */
    static Map<String, List<Long>> replay(Inventory shop) {
        Map<String, List<Long>> totals = new HashMap<>();
        entries(shop).stream()
                .flatMap(entry -> entry.changes().stream())
                .forEach(change -> totals.merge(
                        change.item(),
                        quantities(change.difference()),
                        (total, more) -> Streams.zip(total.stream(), more.stream(), Long::sum)
                                .toList()));
        return totals;
    }
}
