package dev.baton.console.page.lock;

import static dev.baton.console.html.Components.tabs;

import dev.baton.console.html.Components.Tab;
import dev.baton.console.html.Link;
import dev.baton.console.operator.lock.FleetOperations;
import dev.baton.console.operator.lock.LockOperations;
import dev.baton.console.web.Routes;
import dev.baton.core.store.ObjectKind;
import j2html.tags.DomContent;
import java.util.List;

/** The sections "Locks" and "Fleet", and the addresses of their pages. */
public final class LockSections {
    static final Link LOCKS = Link.to("locks");
    static final Link WAITED_FOR = Link.to("locks-waited-for");
    static final Link LATCHES = Link.to("latches");
    static final Link ELECTIONS = Link.to("elections");
    static final Link PARTITIONS = Link.to("partitions");
    static final Link GROUPS = Link.to("groups");

    private LockSections() {}

    public static void addTo(Routes routes) {
        Routes.Section locks = routes.section("Locks", LOCKS.path(), LockListPages::locks)
                .page(WAITED_FOR.path(), LockListPages::waitedFor)
                .page("lock", LockPage::lock)
                .action("lock-release", LockPage::askToRelease)
                .page(LATCHES.path(), LatchPages::list)
                .page("latch", LatchPages::one)
                .objects(ObjectKind.LATCH, LockSections::latch);
        LockOperations.KINDS.forEach(kind -> locks.objects(kind, name -> lock(kind, name)));

        Routes.Section fleet = routes.section("Fleet", ELECTIONS.path(), LockListPages::elections)
                .page("election", LockPage::election)
                .page(PARTITIONS.path(), RosterPages::allPartitions)
                .page("partition-owners", RosterPages::partitions)
                .page(GROUPS.path(), RosterPages::allGroups)
                .page("group-members", RosterPages::group);
        FleetOperations.KINDS.forEach(kind -> fleet.objects(kind, name -> roster(kind, name)));
    }

    static Link lock(ObjectKind kind, String name) {
        return kind == ObjectKind.ELECTION
                ? Link.to("election").with("name", name)
                : Link.to("lock").with("name", name).with("kind", kind.word());
    }

    static Link latch(String name) {
        return Link.to("latch").with("name", name);
    }

    static Link roster(ObjectKind kind, String name) {
        return Link.to(kind == ObjectKind.GROUP ? "group-members" : "partition-owners")
                .with("name", name);
    }

    static DomContent lockTabs(Link current) {
        return tabs(List.of(
                tab("In use", LOCKS, current),
                tab("Waited for", WAITED_FOR, current),
                tab("Latches", LATCHES, current)));
    }

    static DomContent fleetTabs(Link current) {
        return tabs(List.of(
                tab("Elections", ELECTIONS, current),
                tab("Partitions", PARTITIONS, current),
                tab("Groups", GROUPS, current)));
    }

    private static Tab tab(String label, Link target, Link current) {
        return new Tab(label, target, target.equals(current));
    }
}
