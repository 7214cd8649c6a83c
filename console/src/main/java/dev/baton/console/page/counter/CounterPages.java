package dev.baton.console.page.counter;

import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.link;

import dev.baton.console.html.Chart;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.counter.CounterOperations.Counter;
import dev.baton.console.web.Routes;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;

/** The list of counters, and one counter. */
public final class CounterPages {
    static final Link LIST = Link.to("counters");

    private CounterPages() {}

    public static void addTo(Routes routes) {
        routes.section("Counters", LIST.path(), CounterPages::list)
                .page("counter", CounterPages::one)
                .objects(ObjectKind.COUNTER, CounterPages::counter);
    }

    static Link counter(String name) {
        return Link.to("counter").with("name", name);
    }

    private static View list(Visit visit) {
        Listing<Counter> counters = visit.operator().counters().list(visit.listingQuery());
        Table<Counter> table = Table.of(counters.items(), Counter::name)
                .column("Counter", each -> link(counter(each.name()), each.name()))
                .number("Value", Counter::value);
        if (!counters.isComplete()) {
            table.whenEmpty("No counters found yet", "The server has many keys.");
        } else if (visit.listingQuery().search().isEmpty()) {
            table.whenEmpty("No counters", "A counter appears here once an application has changed it.");
        } else {
            table.whenEmpty("No counter matches", "Try a shorter part of its name.");
        }
        return View.titled("Counters")
                .describedAs(
                        counters.total().isPresent() && !counters.items().isEmpty()
                                ? Formats.count(counters.total().getAsInt(), "counter") + ", by name."
                                : "Shared numbers, by name.")
                .add(visit.nameFilter(), table.render(), visit.pager(counters));
    }

    private static View one(Visit visit) {
        Counter counter = visit.operator().counters().get(visit.required("name"));
        String name = counter.name();
        Tile value = Tile.of("Value", counter.value())
                .withRemark(counter.value() == 0 ? "A counter that is not stored is 0 too" : "");
        return View.titled(name)
                .under("Counters", LIST)
                .add(
                        Tile.row(value),
                        columns(
                                Chart.of(counter.value() < 0 ? "Distance from zero" : "Value")
                                        .line(
                                                "Value",
                                                Tone.INFO,
                                                visit.history()
                                                        .record(
                                                                Math.abs((double) counter.value()),
                                                                "counter",
                                                                name,
                                                                "value"))
                                        .render(),
                                Chart.of("Growth")
                                        .line(
                                                "Added",
                                                Tone.GOOD,
                                                visit.history().recordRate(counter.value(), "counter", name, "growth"))
                                        .perSecond()
                                        .render()));
    }
}
