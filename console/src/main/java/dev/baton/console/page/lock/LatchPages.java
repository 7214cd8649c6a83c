package dev.baton.console.page.lock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.columns;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static j2html.TagCreator.text;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.lock.LockOperations.LatchReport;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.lock.LatchStatus;
import j2html.tags.DomContent;
import java.util.List;
import java.util.OptionalInt;

/** The list of latches, and the page of one: who has counted it down, and who waits. */
final class LatchPages {
    private LatchPages() {}

    static View list(Visit visit) {
        Listing<LatchReport> latches = visit.operator().locks().latches(visit.listingQuery());
        Table<LatchReport> table = Table.of(latches.items(), LatchReport::name)
                .column("Name", latch -> link(LockSections.latch(latch.name()), latch.name()))
                .column("State", LatchPages::state)
                .numeric("Counted", latch -> text(progress(latch)))
                .number("Clients waiting", latch -> latch.status().waiters());
        return View.titled("Locks")
                .describedAs("A latch opens once enough participants have counted it down.")
                .add(
                        LockSections.lockTabs(LockSections.LATCHES),
                        LockParts.listing(
                                visit,
                                latches,
                                table,
                                "No latches",
                                "A latch is listed once it is counted down or waited for."));
    }

    static View one(Visit visit) {
        LatchReport latch = visit.operator().locks().latch(visit.required("name"));
        View view = View.titled(latch.name()).under("Latches", LockSections.LATCHES);
        if (!latch.isInUse()) {
            return view.add(notice(
                    Tone.NEUTRAL,
                    "Nobody has counted it down, and nobody waits",
                    text("It may have expired, or the name may be mistyped.")));
        }
        LatchStatus status = latch.status();
        Table<LatchStatus.Party> participants = Table.of(status.participants(), LatchStatus.Party::name)
                .column("Who", party -> LockParts.who(party.name(), party.process()))
                .column("When", LatchPages::since)
                .whenEmpty("Nobody yet", "");
        Table<LatchStatus.Party> waiting = Table.of(status.waiting(), LatchStatus.Party::name)
                .column("Who", party -> LockParts.who(party.process().orElse(party.name()), party.process()))
                .column("Since", LatchPages::since)
                .whenEmpty("Nobody waits", "");
        return view.badges(state(latch))
                .add(
                        Tile.row(
                                Tile.of("Counted", progress(latch)),
                                Tile.of(
                                        "Missing",
                                        latch.missing().map(Formats::number).orElse("unknown")),
                                Tile.of("Clients waiting", status.waiters()),
                                Tile.of(
                                        "Expires",
                                        status.expiresIn()
                                                .map(left -> "in " + Formats.duration(left))
                                                .orElse("not started"))),
                        columns(
                                cardWithTools(
                                        "Counted down",
                                        someOf(status.participants(), status.counted()),
                                        participants.render()),
                                cardWithTools(
                                        "Waiting", someOf(status.waiting(), status.waiters()), waiting.render())));
    }

    private static DomContent someOf(List<?> shown, long all) {
        return all > shown.size() ? muted(shown.size() + " of " + Formats.number(all) + " are shown") : NOTHING;
    }

    private static DomContent since(LatchStatus.Party party) {
        return party.since().map(Formats::when).orElse(muted("unknown"));
    }

    private static DomContent state(LatchReport latch) {
        return latch.missing()
                .map(missing -> missing == 0 ? badge(Tone.GOOD, "open") : badge(Tone.INFO, "closed"))
                .orElse(badge(Tone.NEUTRAL, "count unknown"));
    }

    private static String progress(LatchReport latch) {
        OptionalInt count = latch.status().count();
        return Formats.number(latch.status().counted())
                + (count.isPresent() ? " of " + Formats.number(count.getAsInt()) : "");
    }
}
