package dev.baton.core.fleet;

import dev.baton.core.async.Futures;
import dev.baton.core.store.RosterStore;
import dev.baton.fleet.Member;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Tells an application of a group's members when they have changed. It has one read in flight, so answers are in order. */
final class GroupObserver {
    private final RosterStore store;
    private final RosterStore.Spec group;
    private final Consumer<List<Member>> observer;
    private final Executor inOrder;
    private final AtomicBoolean reading = new AtomicBoolean();
    private volatile Optional<RosterStore.Listing> known = Optional.empty();
    private volatile boolean closed;

    GroupObserver(FleetContext context, RosterStore.Spec group, Consumer<List<Member>> observer) {
        this.group = group;
        this.observer = observer;
        store = context.store();
        inOrder = context.callbacks().inOrder();
    }

    void look() {
        if (!reading.getAndSet(true)) {
            Futures.when(store.listForObserver(group, known), this::tellIfChanged, failure -> reading.set(false));
        }
    }

    void close() {
        closed = true;
    }

    private void tellIfChanged(RosterStore.Listing listing) {
        List<Member> members = GroupHandle.membersIn(listing);
        if (!known.map(GroupHandle::membersIn).equals(Optional.of(members))) {
            inOrder.execute(() -> {
                if (!closed) {
                    observer.accept(members);
                }
            });
        }
        known = Optional.of(listing);
        reading.set(false);
    }
}
