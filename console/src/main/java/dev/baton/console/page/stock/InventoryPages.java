package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.tabs;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.Operator;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Inventory;
import dev.baton.counter.Inventory.OrderRecord;
import dev.baton.counter.InventoryEntry;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The pages of one inventory: its items, its reservations and its journal. */
final class InventoryPages {
    static final JournaledPages<InventoryEntry> SHARED = new JournaledPages<>(
            "Stock", ObjectKind.INVENTORY, "Inventories, with their items, orders and journals.", Operator::stock);

    private InventoryPages() {}

    static Link item(String name, String item) {
        return Link.to("item").with("name", name).with("item", item);
    }

    static Link order(String name, String id) {
        return Link.to("order").with("name", name).with("id", id);
    }

    static View items(Visit visit) {
        String name = visit.required("name");
        Optional<String> search = visit.optional("q");
        Page<Inventory.Item> items =
                visit.operator().stock().items(name, search.orElse(""), visit.cursor(), Visit.PAGE_SIZE);
        Table<Inventory.Item> table = Table.of(items.items(), Inventory.Item::name)
                .column(
                        "Item",
                        item -> inline(
                                link(item(name, item.name()), item.name()),
                                item.available() == 0 ? badge(Tone.WARNING, "none available") : NOTHING))
                .number("Available", Inventory.Item::available)
                .number("Reserved", Inventory.Item::reserved)
                .number("Sold", Inventory.Item::sold);
        View view = view(visit)
                .add(inline(
                        visit.filter("Search", Field.text("q", "Item contains", "")),
                        visit.filter(
                                Link.to("order").with("name", name), "Find order", Field.text("id", "Order id", ""))));
        return EntryParts.addResults(
                view,
                visit,
                items,
                table,
                search.isPresent() ? "No item has such a name" : "No items",
                "An item is listed from when it is stocked until it is retired.");
    }

    static View reservations(Visit visit) {
        return addReservations(
                view(visit)
                        .add(visit.filter(
                                "Filter", Field.text("item", "Item is", ""), Field.text("buyer", "Buyer is", ""))),
                visit);
    }

    /** Adds the open reservations with the item and the buyer that the page's address names, if it does. */
    static View addReservations(View view, Visit visit) {
        String name = visit.required("name");
        Optional<String> item = visit.optional("item");
        Page<OrderRecord> found = visit.operator()
                .stock()
                .reservations(name, item, visit.optional("buyer"), visit.cursor(), Visit.PAGE_SIZE);
        Table<OrderRecord> table = Table.of(found.items(), each -> each.order().id())
                .column(
                        "Order",
                        each -> link(
                                order(name, each.order().id()), each.order().id()))
                .column("Buyer", each -> Formats.name(each.order().buyer()));
        if (item.isPresent()) {
            table.number("Quantity", each -> each.order().items().getOrDefault(item.get(), 0L));
        } else {
            table.column("Items", each -> basket(name, each.order().items()));
        }
        table.column("Lapses", each -> Formats.when(each.time()))
                .actions(each ->
                        OrderPage.reservationButtons(visit, name, each.order().id()));
        return EntryParts.addResults(
                view,
                visit,
                found,
                table,
                "No open reservations",
                "One is listed until it is confirmed, is cancelled or lapses.");
    }

    static View journal(Visit visit) {
        String name = visit.required("name");
        return view(visit)
                .add(
                        SHARED.entries(
                                visit,
                                Optional.empty(),
                                entries -> entryTable(name, entries)
                                        .column(
                                                "Available",
                                                entry -> EntryParts.listed(entry.changes().stream()
                                                        .map(change -> each(
                                                                link(item(name, change.item()), change.item()),
                                                                text(" "
                                                                        + EntryParts.signed(change.difference()
                                                                                .available()))))))),
                        SHARED.journalTools(visit));
    }

    /** Starts a table of entries, with when each happened, what it was, and for whom. */
    static Table<InventoryEntry> entryTable(String name, List<InventoryEntry> entries) {
        return Table.of(entries, entry -> entry.cursor().toString())
                .column("Time (UTC)", EntryParts::time)
                .column("What", entry -> twoLines(text(EntryParts.words(entry.kind())), reference(name, entry)))
                .column("Buyer", entry -> entry.buyer().map(Formats::name).orElse(NOTHING));
    }

    /** An adjustment has an id too, but no page. */
    private static DomContent reference(String name, InventoryEntry entry) {
        boolean isAdjustment =
                entry.kind() == InventoryEntry.Kind.ADJUSTED || entry.kind() == InventoryEntry.Kind.COUNTED;
        return EntryParts.listed(Stream.concat(
                entry.id().map(id -> isAdjustment ? Formats.name(id) : link(order(name, id), id)).stream(),
                entry.refundId().map(Formats::name).stream()));
    }

    private static DomContent basket(String name, Map<String, Long> items) {
        return EntryParts.listed(items.entrySet().stream()
                .map(part -> each(
                        text(Formats.number(part.getValue()) + " × "),
                        link(item(name, part.getKey()), part.getKey()))));
    }

    private static View view(Visit visit) {
        String name = visit.required("name");
        return SHARED.view(visit)
                .add(tabs(List.of(
                        EntryParts.tab(visit, "Items", SHARED.page(name)),
                        EntryParts.tab(visit, "Reservations", SHARED.page(name, "reservations")),
                        EntryParts.tab(visit, "Journal", SHARED.page(name, "journal")))));
    }
}
