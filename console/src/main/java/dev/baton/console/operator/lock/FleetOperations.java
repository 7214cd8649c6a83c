package dev.baton.console.operator.lock;

import dev.baton.Baton;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.Concurrently;
import dev.baton.console.operator.Survey;
import dev.baton.console.operator.Survey.Figure;
import dev.baton.core.async.Blocking;
import dev.baton.core.client.Client;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Who is in a group, and who owns each partition. An election is a kind of lock: see {@link LockOperations}. */
public final class FleetOperations {
    /** The kinds that have members. */
    public static final List<ObjectKind> KINDS = List.of(ObjectKind.PARTITIONS, ObjectKind.GROUP);

    private static final int MOST_SURVEYED = 100;

    private final Baton baton;
    private final Catalog catalog;
    private final LockOperations locks;

    public FleetOperations(Baton baton, Catalog catalog) {
        this.baton = baton;
        this.catalog = catalog;
        locks = new LockOperations(baton, catalog);
    }

    /** Returns groups or partitions by name. Partitions are still listed for an hour after all their members have died. */
    public Listing<RosterReport> rosters(Collection<ObjectKind> kinds, ListingQuery query) {
        Listing<ObjectName> names = catalog.objects(Set.copyOf(kinds), query);
        return names.withItems(Concurrently.map(names.items(), this::inspect));
    }

    public RosterReport roster(ObjectKind kind, String name) {
        return Blocking.join(inspect(kind.named(name)));
    }

    public Survey survey() {
        ListingQuery first = ListingQuery.first(MOST_SURVEYED);
        Listing<RosterReport> rosters = rosters(KINDS, first);
        Listing<LockReport> elections = locks.inUse(List.of(ObjectKind.ELECTION), first);
        long leaders = elections.items().stream()
                .filter(election -> !election.holders().isEmpty())
                .count();
        long members = rosters.items().stream()
                .mapToLong(roster -> roster.seats().size())
                .sum();
        long unowned = rosters.items().stream()
                .mapToLong(roster -> roster.unowned().size())
                .sum();
        return new Survey(
                List.of(
                        new Figure("Leaders", leaders),
                        new Figure("Members", members),
                        new Figure("Unowned partitions", unowned)),
                rosters.items().stream()
                        .filter(roster -> !roster.unowned().isEmpty())
                        .map(FleetOperations::noOwner)
                        .toList(),
                Stream.of(rosters, elections)
                        .allMatch(listing ->
                                listing.isComplete() && listing.next().isEmpty()));
    }

    private static Concern noOwner(RosterReport roster) {
        boolean isDeserted = roster.seats().isEmpty();
        String text = isDeserted
                ? "No member is left, so none of the " + roster.partitions() + " partitions has an owner."
                : "No member owns " + roster.unowned().size() + " of the " + roster.partitions() + " partitions.";
        return new Concern(
                isDeserted ? Severity.CRITICAL : Severity.WARNING, roster.kind(), roster.name(), "no owner", text);
    }

    private CompletableFuture<RosterReport> inspect(ObjectName roster) {
        return Client.rosterOf(baton, roster).thenApply(listing -> RosterReport.of(roster, listing));
    }
}
