package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What {@link StockCommand} prints of an inventory's answers. One that says no becomes a {@link Refusal}. */
final class StockRows {
    private StockRows() {}

    static Map<String, Object> stockRow(String name, String item, Inventory.Stock stock) {
        Map<String, Object> row = row("name", name, "item", item);
        row.putAll(quantities("", stock));
        return row;
    }

    static Map<String, Object> orderRow(Inventory.OrderRecord found) {
        Map<String, Object> row =
                row("id", found.order().id(), "buyer", found.order().buyer());
        row.putAll(row("state", word(found.state()), "time", found.time()));
        row.putAll(row("items", found.order().items(), "refunded", found.refunded()));
        return row;
    }

    static Map<String, Object> resultRow(String name, String item, StockResult result) {
        return switch (result.outcome()) {
            case APPLIED, DUPLICATE ->
                row("outcome", word(result.outcome()), "change", result.change(), "available", result.available());
            case CONFLICT -> throw new Refusal("Nothing was changed: another adjustment has that --id");
            case SHORTFALL ->
                throw new Refusal("Nothing was changed: only " + result.available() + " of " + describe(name, item)
                        + " are available, and what is reserved cannot be written off");
            case STILL_RESERVED ->
                throw new Refusal("Nothing was changed: some of " + describe(name, item)
                        + " is reserved. See baton stock reservations");
            case UNKNOWN_ITEM -> throw noItem(name, item);
        };
    }

    static Map<String, Object> resultRow(String name, String id, OrderResult result) {
        String state = result.state().map(StockRows::word).orElse("forgotten");
        return switch (result.outcome()) {
            case APPLIED, DUPLICATE -> row("outcome", word(result.outcome()), "state", state);
            case UNKNOWN_ORDER -> throw noOrder(name, id);
            default ->
                throw new Refusal("Nothing was changed: "
                        + result.item()
                                .map(item -> "order \"" + id + "\" has less of \"" + item + "\" left than that")
                                .orElse("order \"" + id + "\" is " + state
                                        + ", which rules that out, unless it is an --id that another refund has"));
        };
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

    static String describe(String name, String item) {
        return "\"" + item + "\" in inventory \"" + name + "\"";
    }

    static Refusal noItem(String name, String item) {
        return new Refusal("Inventory \"" + name + "\" has no item \"" + item + "\"");
    }

    static Refusal noOrder(String name, String id) {
        return new Refusal("Inventory \"" + name + "\" has no order \"" + id + "\"");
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
