package dev.baton.core.fleet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import dev.baton.Registration;
import dev.baton.core.async.ArrivalOrderedSet;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.lock.Locks;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.RosterStore.Spec;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Wait;
import dev.baton.core.wait.WaiterRegistry;
import dev.baton.core.wait.Waits;
import dev.baton.fleet.Group;
import dev.baton.fleet.Member;
import dev.baton.fleet.Partitions;
import dev.baton.internal.Checks;
import dev.baton.lock.LeaseOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Makes a client's groups and partitions, and has their members leave when it closes. */
public final class Rosters {
    /** A change of a roster reads every partition's number, so this bounds a script's work. */
    private static final int MOST_PARTITIONS = 4096;

    private static final int MOST_METADATA_BYTES = 1024;

    final FleetContext context;

    private final Locks locks;
    private final Waits waits;
    private final Lifecycle lifecycle;
    private final ArrivalOrderedSet<StandingMember> members = new ArrivalOrderedSet<>();
    private final WaiterRegistry<ObjectName, GroupObserver> observers;
    private volatile boolean closing;

    public Rosters(
            Stores stores,
            Locks locks,
            Timing timing,
            Callbacks callbacks,
            Waits waits,
            Events events,
            Ids ids,
            Lifecycle lifecycle) {
        context = new FleetContext(stores.rosters(), stores.primaries(), timing, callbacks, events, ids);
        this.locks = locks;
        this.waits = waits;
        this.lifecycle = lifecycle;
        observers = waits.newRegistry(this::pollObservers);
        stores.hints()
                .onRosterChanged(roster -> members.list().stream()
                        .filter(member -> member.spec.object().equals(roster))
                        .forEach(StandingMember::followHint));
        stores.primaries().onChange(change -> {
            if (change.putsWritesInDoubt()) {
                members.list().forEach(StandingMember::verify);
            }
        });
    }

    public Group group(String name, LeaseOptions options) {
        return new GroupHandle(this, spec(ObjectKind.GROUP.named(name), 0, options));
    }

    public Partitions partitions(String name, int count, LeaseOptions options) {
        Checks.count("the number of partitions", count, MOST_PARTITIONS);
        return new PartitionsHandle(this, spec(ObjectKind.PARTITIONS.named(name), count, options));
    }

    /** Ends every membership. The future completes once the revocations have finished and the leaves are sent. */
    public CompletableFuture<?> close() {
        closing = true;
        return CompletableFuture.allOf(
                members.list().stream().map(StandingMember::closeWithClient).toArray(CompletableFuture<?>[]::new));
    }

    /** If the future fails or is cancelled, the member leaves. */
    CompletableFuture<StandingMember> join(
            Spec spec, String id, Map<String, String> metadata, Partitions.Listener listener) {
        StandingMember member = new StandingMember(
                context, spec, Checks.name("member id", id), checked(metadata), requireNonNull(listener, "listener"));
        Wait<StandingMember> result = new Wait<>();
        if (waits.admit(spec, result)) {
            members.add(member);
            Futures.when(member.gone, () -> members.remove(member));
            Futures.when(result, answer -> {}, failure -> member.close());
            if (closing) {
                result.completeExceptionally(Lifecycle.closed("Joining " + spec));
            }
            Futures.when(member.join(), answer -> result.complete(member), result::completeExceptionally);
        }
        return result;
    }

    Registration observe(Spec group, Consumer<List<Member>> consumer) {
        GroupObserver observer = new GroupObserver(context, group, requireNonNull(consumer, "observer"));
        lifecycle.requireOpen(group);
        observers.enter(group.object(), observer);
        observer.look();
        return () -> {
            observer.close();
            observers.leave(group.object(), observer);
        };
    }

    private void pollObservers(ObjectName group) {
        observers.first(group, Integer.MAX_VALUE, any -> true).forEach(GroupObserver::look);
    }

    private Spec spec(ObjectName roster, int partitions, LeaseOptions options) {
        locks.requireUsable(options);
        checkArgument(
                options.renews()
                        && options.minimumHold().isZero()
                        && options.maximumHold().isEmpty()
                        && options.label().isEmpty(),
                "A member of %s stays until it leaves, and is known by its id. So its options must be renewing, with no"
                        + " minimum hold, maximum hold or label",
                roster);
        return new Spec(roster, partitions, options);
    }

    private static Map<String, String> checked(Map<String, String> metadata) {
        Map<String, String> copy = ImmutableSortedMap.copyOf(requireNonNull(metadata, "metadata"));
        long bytes = copy.entrySet().stream()
                .mapToLong(entry -> (long) Checks.utf8("a metadata key", entry.getKey()).length
                        + Checks.utf8("a metadata value", entry.getValue()).length)
                .sum();
        checkArgument(
                bytes <= MOST_METADATA_BYTES,
                "The metadata is %s bytes long in UTF-8, and the limit is %s",
                bytes,
                MOST_METADATA_BYTES);
        return copy;
    }
}
