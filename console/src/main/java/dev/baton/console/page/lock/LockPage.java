package dev.baton.console.page.lock;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.cardWithTools;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.muted;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;
import static java.util.stream.Collectors.joining;

import dev.baton.console.html.Formats;
import dev.baton.console.html.Link;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.lock.LockOperations;
import dev.baton.console.operator.lock.LockReport;
import dev.baton.console.web.Change;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.ObjectKind;
import dev.baton.lock.LockStatus;
import dev.baton.lock.LockStatus.Holder;
import dev.baton.lock.LockStatus.Waiter;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The page of one lock or election: who has it, who waits, and taking it from a holder. */
final class LockPage {
    /** An inspection that lists this many holders may have left others out. */
    private static final int CROWD = 200;

    private record Place(int number, Waiter waiter) {}

    private LockPage() {}

    /** With no kind in its address, it shows the first kind in which the name is in use. */
    static View lock(Visit visit) {
        String name = visit.required("name");
        LockOperations locks = visit.operator().locks();
        List<LockReport> inUse = locks.inUse(LockOperations.LOCKS, name);
        ObjectKind kind = visit.optional("kind")
                .map(LockOperations::kind)
                .orElse(inUse.isEmpty() ? ObjectKind.LOCK : inUse.get(0).kind());
        LockReport lock = inUse.stream()
                .filter(found -> found.kind() == kind)
                .findFirst()
                .orElseGet(() -> locks.lock(kind, name));
        return show(visit, lock)
                .under("Locks", LockSections.LOCKS)
                .add(each(inUse.stream().filter(other -> other.kind() != kind).map(LockPage::namesake)));
    }

    static View election(Visit visit) {
        LockReport election = visit.operator().locks().lock(ObjectKind.ELECTION, visit.required("name"));
        return show(visit, election).under("Elections", LockSections.ELECTIONS);
    }

    private static View show(Visit visit, LockReport lock) {
        View view = View.titled(lock.name())
                .badges(badge(Tone.NEUTRAL, LockParts.kindOf(lock)))
                .add(summary(lock));
        if (!lock.holders().isEmpty()) {
            view.add(holders(visit, lock));
        }
        return lock.isInUse() ? view.add(line(lock)) : view;
    }

    private static DomContent namesake(LockReport other) {
        return notice(
                Tone.INFO,
                "A " + LockParts.kindOf(other) + " has this name too",
                text("The two share nothing. "),
                link(LockSections.lock(other.kind(), other.name()), "Show it"));
    }

    private static DomContent summary(LockReport lock) {
        boolean isElection = lock.kind() == ObjectKind.ELECTION;
        long waiters = lock.status().waiters();
        if (lock.holders().isEmpty()) {
            return notice(
                    waiters > 0 ? Tone.WARNING : Tone.NEUTRAL,
                    isElection ? "Nobody leads" : "Nobody holds it",
                    text(
                            waiters > 0
                                    ? "The first in line gets it at its next poll, unless it has died or the server has just restarted."
                                    : "Nobody waits either. The server keeps nothing of one that is not in use, so a mistyped name"
                                            + " looks the same."));
        }
        Holder holder = lock.oldestHolder().orElseThrow();
        String who = Formats.visible(LockReport.describe(holder));
        Instant now = Instant.now();
        Tone tone = lock.isHeldUp(now) ? Tone.WARNING : Tone.INFO;
        String behind = waiters == 0 ? "Nobody is in line." : Formats.number(waiters) + " in line.";
        if (lock.holders().size() > 1) {
            return notice(
                    tone,
                    "Shared by " + (lock.holders().size() >= CROWD ? "at least " : "")
                            + Formats.count(lock.holders().size(), "holder"),
                    text("The earliest, " + who + ", took it "),
                    Formats.when(holder.since()),
                    text(". " + behind));
        }
        return switch (holder.state()) {
            case HELD ->
                notice(
                        tone,
                        (isElection ? "Led by " : "Held by ") + who,
                        text(isElection ? "It was elected " : "It took the lock "),
                        Formats.when(holder.since()),
                        text(". " + behind));
            case MINIMUM_HOLD ->
                notice(
                        tone,
                        "Nobody is working under it: this is a minimum hold",
                        text(who + " has released it. So that the job does not run twice, it comes free only "),
                        Formats.when(now.plus(holder.remaining()), now),
                        text(". " + behind));
            case REVOKED ->
                notice(Tone.WARNING, "Being taken from " + who, text("It has a few seconds to stop. " + behind));
        };
    }

    private static DomContent holders(Visit visit, LockReport lock) {
        boolean isElection = lock.kind() == ObjectKind.ELECTION;
        Link release = Link.to("lock-release").with("kind", lock.kind().word()).with("name", lock.name());
        Table<Holder> table = Table.of(lock.holders(), LockReport::idOf)
                .column("Who", holder -> LockParts.who(holder.label(), holder.process()))
                .column("State", holder -> LockParts.role(lock, holder));
        if (lock.kind() == ObjectKind.SEMAPHORE) {
            table.number("Permits", Holder::permits);
        }
        table.column("Since", holder -> Formats.when(holder.since()))
                .column("Ends", LockPage::ends)
                .numeric(isElection ? "Term" : "Token", holder -> text(Long.toString(holder.fencingToken())))
                .actions(holder -> holder.state() == LockStatus.State.REVOKED
                        ? NOTHING
                        : visit.dangerButton(
                                isElection ? "End term" : "Force release",
                                release.with("holder", LockReport.idOf(holder))));
        if (lock.holders().size() > 1) {
            table.selectable(List.of(visit.dangerSelectionButton("Release selected", release, "holder")));
        }
        return card(isElection ? "Leader" : "Holders", table.render());
    }

    private static DomContent ends(Holder holder) {
        DomContent left = text("in " + Formats.duration(holder.remaining()));
        return holder.state() == LockStatus.State.HELD ? twoLines(left, text("unless it is renewed")) : left;
    }

    private static DomContent line(LockReport lock) {
        List<Waiter> waiters = lock.status().line();
        List<Place> places = IntStream.range(0, waiters.size())
                .mapToObj(index -> new Place(index + 1, waiters.get(index)))
                .toList();
        Table<Place> table = Table.of(places, place -> Integer.toString(place.number))
                .column("Who", place -> LockParts.who(place.waiter.label(), place.waiter.process()))
                .text("Place", place -> place.number == 1 ? "next" : Integer.toString(place.number));
        if (lock.kind() == ObjectKind.SEMAPHORE) {
            table.number("Permits", place -> place.waiter.permits());
        } else if (lock.kind() == ObjectKind.RWLOCK) {
            table.column("As", place -> badge(Tone.NEUTRAL, lock.roleOf(place.waiter)));
        }
        table.column("Waiting since", place -> Formats.when(place.waiter.since()));
        boolean isElection = lock.kind() == ObjectKind.ELECTION;
        table.whenEmpty(
                isElection ? "No other candidate" : "Nobody waits",
                isElection
                        ? "If the leader dies, nobody takes over."
                        : "A caller that only tries, and does not wait, is not listed.");
        long all = lock.status().waiters();
        return cardWithTools(
                isElection ? "Standing by" : "In line",
                all > waiters.size() ? muted("The first " + waiters.size() + " of " + Formats.number(all)) : NOTHING,
                table.render());
    }

    /** The address names the holders that the operator saw, so no later holder can lose the lock by it. */
    static Change askToRelease(Visit visit) {
        ObjectKind kind = LockOperations.kind(visit.required("kind"));
        String name = visit.required("name");
        LockOperations locks = visit.operator().locks();
        List<String> ids = visit.all("holder");
        LockReport lock = locks.lock(kind, name);
        List<Holder> seen =
                ids.stream().map(lock::holder).flatMap(Optional::stream).toList();
        String from = seen.size() == 1 && ids.size() == 1
                ? LockReport.describe(seen.get(0))
                : Formats.count(ids.size(), "holder");
        boolean isElection = kind == ObjectKind.ELECTION;
        return Change.of("Take the " + lock + " from " + from + "?", isElection ? "End term" : "Force release", () -> {
                    List<Holder> revoked = locks.release(kind, name, ids);
                    return "Took the " + lock + " from "
                            + revoked.stream().map(LockReport::describe).collect(joining(", "))
                            + (revoked.size() < ids.size() ? ". The others had let go already" : "");
                })
                .explainedBy(consequence(isElection, seen))
                .destructive();
    }

    private static String consequence(boolean isElection, List<Holder> holders) {
        if (isElection) {
            return "The leader is told, and stands again behind the others. The next candidate then leads.";
        } else if (holders.stream().anyMatch(holder -> holder.state() == LockStatus.State.MINIMUM_HOLD)) {
            return "This ends a minimum hold, so the job that it guards can run again at once.";
        }
        return "The holder is told, and the next in line follows once it has stopped. One that cannot be reached is passed"
                + " over after 2 s, and may still be working.";
    }
}
