package dev.baton.console.page.lock;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.card;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.notice;
import static j2html.TagCreator.text;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.lock.RosterReport;
import dev.baton.console.operator.lock.RosterReport.Partition;
import dev.baton.console.operator.lock.RosterReport.Seat;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ObjectKind;
import dev.baton.fleet.Member;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;

/** The lists of partitions and groups, and the page of one: its members, and who owns what. */
final class RosterPages {
    private RosterPages() {}

    static View allPartitions(Visit visit) {
        Listing<RosterReport> all =
                visit.operator().fleet().rosters(List.of(ObjectKind.PARTITIONS), visit.listingQuery());
        Table<RosterReport> table = names(all)
                .column("State", RosterPages::coverage)
                .number("Partitions", RosterReport::partitions)
                .number("Members", roster -> roster.seats().size());
        return View.titled("Fleet")
                .describedAs("Work that is spread over the live members, so that each partition has one owner.")
                .add(
                        LockSections.fleetTabs(LockSections.PARTITIONS),
                        LockParts.listing(
                                visit,
                                all,
                                table,
                                "No partitions",
                                "They are listed while they have a member, and for an hour after all have died."));
    }

    static View allGroups(Visit visit) {
        Listing<RosterReport> all = visit.operator().fleet().rosters(List.of(ObjectKind.GROUP), visit.listingQuery());
        Table<RosterReport> table =
                names(all).number("Members", roster -> roster.seats().size());
        return View.titled("Fleet")
                .describedAs("Which instances are alive, by the groups that they have joined.")
                .add(
                        LockSections.fleetTabs(LockSections.GROUPS),
                        LockParts.listing(
                                visit,
                                all,
                                table,
                                "No groups",
                                "A group is listed until 10 seconds after the term of its last member."));
    }

    static View group(Visit visit) {
        RosterReport group = visit.operator().fleet().roster(ObjectKind.GROUP, visit.required("name"));
        return View.titled(group.name())
                .under("Groups", LockSections.GROUPS)
                .describedAs(Formats.count(group.seats().size(), "live member")
                        + ". One that has died is listed until its term ends.")
                .add(members(group).column("Metadata", RosterPages::metadata).render());
    }

    static View partitions(Visit visit) {
        RosterReport roster = visit.operator().fleet().roster(ObjectKind.PARTITIONS, visit.required("name"));
        View view = View.titled(roster.name()).under("Partitions", LockSections.PARTITIONS);
        if (roster.partitions() == 0) {
            return view.add(notice(
                    Tone.WARNING,
                    "No member, so no partition has an owner",
                    text("All have left or died, or the name is mistyped.")));
        }
        Table<Seat> members = members(roster)
                .number("Owns", seat -> seat.tokens().size())
                .text("Partitions", seat -> RosterReport.ranges(seat.tokens().keySet()))
                .column("Metadata", RosterPages::metadata);
        return view.add(summary(roster), card("Members", members.render()), owners(visit, roster));
    }

    private static DomContent summary(RosterReport roster) {
        List<Integer> unowned = roster.unowned();
        if (unowned.isEmpty()) {
            return notice(
                    Tone.GOOD,
                    "Every partition has an owner",
                    text(Formats.count(roster.partitions(), "partition") + " over "
                            + Formats.count(roster.seats().size(), "member") + "."));
        }
        String cause = roster.seats().isEmpty()
                ? "No member is left."
                : "That is usual for a moment after a member comes or goes. If it lasts, look for a failing onAssigned in the"
                        + " members' logs, or for a restart of the server.";
        return notice(
                roster.seats().isEmpty() ? Tone.BAD : Tone.WARNING,
                "No owner for " + Formats.number(unowned.size()) + " of "
                        + Formats.count(roster.partitions(), "partition"),
                text("Nobody works on " + RosterReport.ranges(unowned) + ". " + cause));
    }

    /** A page starts at a partition's number, so the address of any partition can be typed. */
    private static DomContent owners(Visit visit, RosterReport roster) {
        Long from = Longs.tryParse(visit.cursor().orElse("0").strip());
        checkArgument(from != null && from >= 0, "A partition is named by its number, from 0 on");
        List<Partition> shown =
                roster.owners().stream().skip(from).limit(Visit.PAGE_SIZE).toList();
        Optional<String> next = Optional.of(from)
                .filter(first -> first < roster.partitions() - Visit.PAGE_SIZE)
                .map(first -> Long.toString(first + Visit.PAGE_SIZE));
        Table<Partition> table = Table.of(shown, partition -> Integer.toString(partition.number()))
                .text("Partition", partition -> Integer.toString(partition.number()))
                .column(
                        "Owner",
                        partition -> partition
                                .owner()
                                .map(owner -> who(owner.member()))
                                .orElse(badge(Tone.WARNING, "no owner")))
                .column(
                        "Since",
                        partition -> partition
                                .owner()
                                .map(owner -> Formats.when(owner.since()))
                                .orElse(NOTHING))
                .numeric(
                        "Token",
                        partition -> partition
                                .owner()
                                .<DomContent>map(owner -> text(Long.toString(owner.token())))
                                .orElse(NOTHING))
                .whenEmpty("No such partition", "They are numbered from 0 to " + (roster.partitions() - 1) + ".");
        return card(
                "Owners",
                roster.partitions() > Visit.PAGE_SIZE
                        ? visit.filter("Go", Field.text("after", "From partition", "0"))
                        : NOTHING,
                table.render(),
                visit.pager(next));
    }

    private static Table<RosterReport> names(Listing<RosterReport> all) {
        return Table.of(all.items(), RosterReport::name)
                .column("Name", roster -> link(LockSections.roster(roster.kind(), roster.name()), roster.name()));
    }

    private static DomContent coverage(RosterReport roster) {
        int unowned = roster.unowned().size();
        if (roster.seats().isEmpty()) {
            return badge(Tone.BAD, "no members");
        }
        return unowned == 0
                ? badge(Tone.GOOD, "all owned")
                : badge(Tone.WARNING, Formats.number(unowned) + " with no owner");
    }

    private static Table<Seat> members(RosterReport roster) {
        return Table.of(
                        roster.seats(),
                        seat -> seat.member().id() + " " + seat.member().since())
                .column("Member", seat -> who(seat.member()))
                .column("Joined", seat -> Formats.when(seat.member().since()))
                .whenEmpty("No live members", "All have left or died, or the name is mistyped.");
    }

    private static DomContent who(Member member) {
        return LockParts.who(member.id(), Optional.of(member.process()));
    }

    private static DomContent metadata(Seat seat) {
        return Formats.name(seat.member().metadata().entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(joining(", ")));
    }
}
