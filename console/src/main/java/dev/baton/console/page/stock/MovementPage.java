package dev.baton.console.page.stock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.facts;

import dev.baton.console.html.Components.Fact;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.web.Change;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.IntStream;

/** The page of one movement or hold, and releasing a hold. */
final class MovementPage {
    private MovementPage() {}

    static View show(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        Movement movement = visit.operator().ledgers().movement(name, id);
        boolean isOpen = movement.state() == Movement.State.HELD;
        View view = LedgerPages.SHARED
                .viewOfPart(visit, id)
                .badges(badge(isOpen ? Tone.INFO : Tone.NEUTRAL, EntryParts.words(movement.state())))
                .buttons(isOpen ? releaseButton(visit, name, id) : NOTHING);
        movement.time()
                .ifPresentOrElse(
                        time -> view.add(card(
                                "Hold",
                                facts(List.of(
                                        new Fact(isOpen ? "Lapses" : "Ended", Formats.when(time)),
                                        new Fact("Captured", Formats.number(movement.captured())))))),
                        () -> view.describedAs("It took effect at once. An account's statement has its time."));
        List<Leg> legs = movement.legs();
        Table<Integer> table = Table.of(IntStream.range(0, legs.size()).boxed().toList(), Object::toString)
                .column("From", index -> LedgerPages.party(name, legs.get(index).payer()))
                .column("To", index -> LedgerPages.party(name, legs.get(index).receiver()))
                .number("Amount", index -> legs.get(index).amount());
        return view.add(card("Legs", table.render()));
    }

    static DomContent releaseButton(Visit visit, String name, String id) {
        return visit.dangerButton(
                "Release", Link.to("hold-release").with("name", name).with("id", id));
    }

    static Change askToRelease(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        return Change.of(
                        "Release the hold " + id + "?",
                        "Release",
                        () -> visit.operator().ledgers().releaseHold(name, id)
                                ? "Released " + id + ", and its amount is available again"
                                : "It was released before")
                .explainedBy(
                        "Nothing moves. The payer can spend the amount again, and the application can no longer capture it.")
                .destructive();
    }
}
