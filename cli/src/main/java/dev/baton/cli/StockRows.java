package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What {@link StockCommand} prints of an inventory's answers. */
final class StockRows {
    private StockRows() {}

    static Map<String, Object> stockRow(String name, Inventory.Item item) {
        Map<String, Object> row = row("name", name, "item", item.name());
        row.putAll(quantities("", item));
        return row;
    }

    static Map<String, Object> orderRow(Inventory.OrderRecord found) {
        Map<String, Object> row =
                row("id", found.order().id(), "buyer", found.order().buyer());
        row.putAll(row("state", word(found.state()), "time", found.time()));
        row.putAll(row("items", found.order().items(), "refunded", found.refunded()));
        return row;
    }

    static Map<String, Object> resultRow(StockResult result) {
        return row("outcome", word(result.outcome()), "change", result.change(), "available", result.available());
    }

    static Map<String, Object> resultRow(OrderResult result) {
        return row(
                "outcome",
                word(result.outcome()),
                "state",
                result.state().map(StockRows::word).orElse("forgotten"));
    }

    /** An entry that names no item gets a row too, so that an export has every entry. */
    static Stream<Map<String, Object>> entryRows(InventoryEntry entry) {
        if (!entry.changes().isEmpty()) {
            return entry.changes().stream().map(change -> entryRow(entry, change));
        }
        Map<String, Object> row = entryHead(entry, "");
        Stream.of("_change", "").flatMap(StockRows::quantityNames).forEach(column -> row.put(column, ""));
        return Stream.of(row);
    }

    static Map<String, Object> entryRow(InventoryEntry entry, InventoryEntry.Change change) {
        Map<String, Object> row = entryHead(entry, change.item());
        row.putAll(quantities("_change", change.difference()));
        row.putAll(quantities("", change.after()));
        return row;
    }

    private static Map<String, Object> entryHead(InventoryEntry entry, String item) {
        Map<String, Object> row = row("cursor", entry.cursor().toString(), "time", entry.time(), "kind", entry.kind());
        row.putAll(row("id", entry.id().orElse(""), "refund", entry.refundId().orElse("")));
        row.putAll(row("buyer", entry.buyer().orElse(""), "item", item));
        return row;
    }

    private static Stream<String> quantityNames(String suffix) {
        return Stream.of("available" + suffix, "reserved" + suffix, "sold" + suffix);
    }

    private static Map<String, Object> quantities(String suffix, Inventory.Stock stock) {
        return row(
                "available" + suffix,
                stock.available(),
                "reserved" + suffix,
                stock.reserved(),
                "sold" + suffix,
                stock.sold());
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
