package dev.baton.console.page.lock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.text;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.lock.LockOperations;
import dev.baton.console.operator.lock.LockReport;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;

/** The lists of the locks and the elections that are in use. */
final class LockListPages {
    private LockListPages() {}

    static View locks(Visit visit) {
        Listing<LockReport> locks = visit.operator().locks().inUse(LockOperations.LOCKS, visit.listingQuery());
        return View.titled("Locks")
                .describedAs("Locks, read-write locks and semaphores, each with its earliest holder.")
                .add(
                        LockSections.lockTabs(LockSections.LOCKS),
                        LockParts.listing(
                                visit,
                                locks,
                                table(locks),
                                "No lock is held",
                                "A lock is listed while it is held or waited for."));
    }

    static View waitedFor(Visit visit) {
        Listing<LockReport> locks = visit.operator().locks().waitedFor(visit.listingQuery());
        return View.titled("Locks")
                .describedAs("Those that somebody is in line for, each with its earliest holder.")
                .add(
                        LockSections.lockTabs(LockSections.WAITED_FOR),
                        LockParts.listing(
                                visit,
                                locks,
                                table(locks),
                                "Nobody waits for a lock",
                                "A caller that only tries is not in line."));
    }

    private static Table<LockReport> table(Listing<LockReport> locks) {
        Instant now = Instant.now();
        return Table.of(locks.items(), LockReport::toString)
                .column("Name", lock -> twoLines(linkTo(lock), text(LockParts.kindOf(lock))))
                .column("Held by", LockListPages::heldBy)
                .column("State", lock -> state(lock, now))
                .column("Since", LockListPages::since)
                .number("Waiting", lock -> lock.status().waiters());
    }

    static View elections(Visit visit) {
        Listing<LockReport> elections =
                visit.operator().locks().inUse(List.of(ObjectKind.ELECTION), visit.listingQuery());
        Table<LockReport> table = Table.of(elections.items(), LockReport::name)
                .column("Name", LockListPages::linkTo)
                .column("Leader", LockListPages::heldBy)
                .column("Since", LockListPages::since)
                .number("Standing by", election -> election.status().waiters());
        return View.titled("Fleet")
                .describedAs("Who leads each election, and how many candidates could take over.")
                .add(
                        LockSections.fleetTabs(LockSections.ELECTIONS),
                        LockParts.listing(
                                visit,
                                elections,
                                table,
                                "No elections",
                                "An election is listed while it has a candidate."));
    }

    private static DomContent linkTo(LockReport lock) {
        return link(LockSections.lock(lock.kind(), lock.name()), lock.name());
    }

    private static DomContent heldBy(LockReport lock) {
        return lock.oldestHolder()
                .map(holder -> LockParts.who(holder.label(), holder.process()))
                .orElse(muted("nobody"));
    }

    private static DomContent state(LockReport lock, Instant now) {
        int others = lock.holders().size() - 1;
        return inline(
                lock.oldestHolder().map(holder -> LockParts.role(lock, holder)).orElse(NOTHING),
                others > 0 ? muted("and " + Formats.number(others) + " more") : NOTHING,
                lock.isHeldUp(now) ? badge(Tone.WARNING, "held long") : NOTHING);
    }

    private static DomContent since(LockReport lock) {
        return lock.oldestHolder().map(holder -> Formats.when(holder.since())).orElse(NOTHING);
    }
}
