package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.tabs;
import static j2html.TagCreator.text;

import dev.baton.console.html.Link;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.counter.Inventory;
import dev.baton.counter.InventoryEntry;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The pages of one item: who has reserved it, and what has happened to it. */
final class ItemPages {
    private ItemPages() {}

    static View reservations(Visit visit) {
        return InventoryPages.addReservations(view(visit), visit);
    }

    static View history(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        return view(visit)
                .add(InventoryPages.SHARED.entries(
                        visit,
                        Optional.of(item),
                        entries -> InventoryPages.entryTable(name, entries)
                                .numeric("Available", entry -> quantity(entry, item, Inventory.Stock::available))
                                .numeric("Reserved", entry -> quantity(entry, item, Inventory.Stock::reserved))
                                .numeric("Sold", entry -> quantity(entry, item, Inventory.Stock::sold))));
    }

    private static DomContent quantity(InventoryEntry entry, String item, ToLongFunction<Inventory.Stock> which) {
        InventoryEntry.Change change = entry.change(item).orElseThrow();
        return EntryParts.afterChange(which.applyAsLong(change.after()), which.applyAsLong(change.difference()));
    }

    /** A retired item has no stock, and still has a history. */
    private static View view(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        Function<String, Link> to = path -> Link.to(path).with("name", name).with("item", item);
        View view = InventoryPages.SHARED.viewOfPart(visit, item);
        Optional<Inventory.Item> stock = visit.operator().stock().findItem(name, item);
        if (stock.isPresent()) {
            view.buttons(
                            visit.button("Adjust", to.apply("item-adjust")),
                            visit.button("Set to a count", to.apply("item-count")),
                            visit.button("Clear a buyer's cap", to.apply("item-clear-cap")),
                            visit.dangerButton("Retire", to.apply("item-retire")))
                    .add(Tile.row(
                            Tile.of("Available", stock.get().available())
                                    .withTone(stock.get().available() == 0 ? Tone.WARNING : Tone.NEUTRAL),
                            Tile.of("Reserved", stock.get().reserved()),
                            Tile.of("Sold", stock.get().sold())));
        } else {
            view.add(notice(
                    Tone.NEUTRAL, "This item is not on sale", text("It has been retired, or was never stocked.")));
        }
        return view.add(tabs(List.of(
                EntryParts.tab(visit, "Reserved by", to.apply("item")),
                EntryParts.tab(visit, "History", to.apply("item-history")))));
    }
}
