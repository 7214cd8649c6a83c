package dev.baton.console;

import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.facts;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.meter;
import static dev.baton.console.html.Components.tabs;

import dev.baton.console.html.Chart;
import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Components.Tab;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.web.Change;
import dev.baton.console.web.Routes;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A section over a few counters that uses every component, so that the tests of what is shared depend on no family. */
final class SamplePages {
    static final Link LIST = Link.to("samples");
    static final String PAYLOAD = "{\"card\": \"4111 1111\", \"note\": \"" + ConsoleFixture.MARKUP + "\"}";

    /** How often the list has been read from the server. */
    final AtomicInteger reads = new AtomicInteger();

    private final List<String> names;

    private record Row(String name, long value) {}

    SamplePages(String... names) {
        this.names = List.of(names);
    }

    static Link add(String name) {
        return Link.to("sample-add").with("name", name);
    }

    static Link page(String name) {
        return Link.to("sample").with("name", name);
    }

    void addTo(Routes routes) {
        routes.section("Samples", LIST.path(), this::list)
                .page("sample", SamplePages::one)
                .action("sample-add", SamplePages::askToAdd)
                .action("sample-reset", SamplePages::askToReset);
    }

    private View list(Visit visit) {
        reads.incrementAndGet();
        List<Row> rows = names.stream()
                .filter(name -> name.contains(visit.optional("q").orElse("")))
                .map(name ->
                        new Row(name, visit.operator().baton().counter(name).get()))
                .sorted(Comparator.comparingLong(Row::value).reversed())
                .toList();
        long total = rows.stream().mapToLong(Row::value).sum();
        return View.titled("Samples")
                .describedAs("Some counters, the largest first.")
                .add(
                        Tile.row(
                                Tile.of("Counters", rows.size()),
                                Tile.of("Total", total).withTone(Tone.GOOD)),
                        Chart.of("Total")
                                .line("All", Tone.INFO, visit.history().record(total, "samples", "total"))
                                .render(),
                        visit.filter("Filter", Field.text("q", "Name contains", "orders")),
                        Table.of(rows, Row::name)
                                .column("Name", row -> link(page(row.name), row.name))
                                .number("Value", Row::value)
                                .column("Share", row -> meter(Tone.INFO, row.value, total))
                                .actions(row -> visit.button("Add", add(row.name)))
                                .selectable(
                                        List.of(visit.dangerSelectionButton("Reset", Link.to("sample-reset"), "name")))
                                .whenEmpty("No counters", "A counter appears once it is changed.")
                                .render(),
                        visit.pager(Optional.empty()));
    }

    private static View one(Visit visit) {
        String name = visit.required("name");
        long value = visit.operator().baton().counter(name).get();
        boolean isFound = visit.payloadFilter("contains").map(PAYLOAD::contains).orElse(true);
        return View.titled(name)
                .under("Samples", LIST)
                .badges(badge(Tone.GOOD, "Counting"))
                .buttons(visit.button("Add", add(name)))
                .add(
                        tabs(List.of(new Tab("Details", page(name), true), new Tab("All", LIST, false, 3))),
                        visit.filter("Find", Field.text("contains", "Payload contains", "")),
                        columns(
                                card(
                                        "Details",
                                        facts(List.of(
                                                new Fact("Value", Formats.number(value)),
                                                new Fact(
                                                        "Read",
                                                        Formats.when(
                                                                Instant.now().minusSeconds(200))),
                                                new Fact("Excerpt", visit.payloadExcerpt(PAYLOAD))))),
                                card("Payload", visit.payload(isFound ? PAYLOAD : ""))));
    }

    private static Change askToAdd(Visit visit) {
        String name = visit.required("name");
        return Change.of("Add to " + name + "?", "Add", () -> {
                    long amount = visit.requiredNumber("amount");
                    visit.operator().baton().counter(name).add(amount);
                    return "Added " + amount + " to " + name;
                })
                .asking(Field.text("amount", "Amount", "10").withInitial("1"));
    }

    private static Change askToReset(Visit visit) {
        List<String> selected = visit.all("name");
        String counters = Formats.count(selected.size(), "counter");
        return Change.of("Reset " + counters + "?", "Reset", () -> {
                    selected.forEach(
                            name -> visit.operator().baton().counter(name).set(0));
                    return "Reset " + counters;
                })
                .explainedBy("Their values are lost.")
                .destructive();
    }
}
