package dev.baton.core.fleet;

import dev.baton.Registration;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.store.RosterStore;
import dev.baton.fleet.Group;
import dev.baton.fleet.Member;
import dev.baton.fleet.Membership;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A group's handle. A group is a roster with no partitions. */
record GroupHandle(Rosters rosters, RosterStore.Spec spec) implements Group {
    private static final Partitions.Listener NEVER_TOLD = new Partitions.Listener() {
        @Override
        public void onAssigned(List<PartitionLease> leases) {}

        @Override
        public void onRevoked(List<PartitionLease> leases) {}
    };

    /** Returns the members in the order of their ids. Of those that share an id, it keeps the last to join. */
    static List<Member> membersIn(RosterStore.Listing listing) {
        Map<String, Member> byId = new TreeMap<>();
        listing.entries().stream()
                .map(RosterStore.Entry::member)
                .sorted(Comparator.comparing(Member::since))
                .forEach(member -> byId.put(member.id(), member));
        return List.copyOf(byId.values());
    }

    @Override
    public String name() {
        return spec.object().name();
    }

    @Override
    public Membership join(String id, Map<String, String> metadata) {
        return Blocking.join(rosters.join(spec, id, metadata, NEVER_TOLD));
    }

    @Override
    public List<Member> members() {
        return Blocking.join(read());
    }

    @Override
    public Registration observe(Consumer<List<Member>> observer) {
        return rosters.observe(spec, observer);
    }

    @Override
    public Async async() {
        Callbacks callbacks = rosters.context.callbacks();
        return new Async() {
            @Override
            public CompletableFuture<Membership> join(String id, Map<String, String> metadata) {
                return callbacks.async(
                        rosters.join(spec, id, metadata, NEVER_TOLD), member -> member, Membership::close);
            }

            @Override
            public CompletableFuture<List<Member>> members() {
                return callbacks.async(read());
            }
        };
    }

    @Override
    public String toString() {
        return spec.toString();
    }

    private CompletableFuture<List<Member>> read() {
        return Futures.map(rosters.context.store().list(spec), GroupHandle::membersIn);
    }
}
