package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;

import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.counter.Inventory.OrderRecord;
import dev.baton.counter.OrderState;
import j2html.tags.DomContent;
import java.util.List;

/** The page of one order. */
final class OrderPage {
    private OrderPage() {}

    static View show(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        OrderRecord found = visit.operator().stock().order(name, id);
        Table<String> items = Table.of(List.copyOf(found.order().items().keySet()), item -> item)
                .column("Item", item -> link(InventoryPages.item(name, item), item))
                .number("Quantity", item -> found.order().items().getOrDefault(item, 0L))
                .number("Refunded", item -> found.refunded().getOrDefault(item, 0L));
        View view = InventoryPages.SHARED
                .viewOfPart(visit, id)
                .badges(badge(tone(found.state()), EntryParts.words(found.state())));
        if (found.state() == OrderState.RESERVED) {
            view.buttons(reservationButtons(visit, name, id));
        } else if (found.state() == OrderState.SOLD) {
            view.buttons(visit.dangerButton("Refund all", action("refund", name, id)));
            items.actions(item ->
                    visit.button("Refund some", action("refund-part", name, id).with("item", item)));
        }
        List<Fact> facts = List.of(
                new Fact("Buyer", Formats.name(found.order().buyer())),
                new Fact(found.state() == OrderState.RESERVED ? "Lapses" : "Last changed", Formats.when(found.time())));
        return view.add(card("Order", facts(facts)), card("Items", items.render()));
    }

    static DomContent reservationButtons(Visit visit, String name, String id) {
        return inline(
                visit.button("Extend", action("extend", name, id)),
                visit.dangerButton("Cancel order", action("cancel", name, id)));
    }

    private static Link action(String verb, String name, String id) {
        return Link.to("order-" + verb).with("name", name).with("id", id);
    }

    private static Tone tone(OrderState state) {
        return switch (state) {
            case RESERVED -> Tone.INFO;
            case SOLD -> Tone.GOOD;
            case LAPSED -> Tone.WARNING;
            case CANCELLED, REFUNDED -> Tone.NEUTRAL;
        };
    }
}
