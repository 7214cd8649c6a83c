package dev.baton.core.lock;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.baton.OutagePolicy;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.Stores;
import dev.baton.core.wait.Waits;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.DistributedSemaphore;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Makes a client's locks, semaphores and elections, and ends their leases when it closes. */
public final class Locks {
    private final LockContext context;

    public Locks(
            Stores stores,
            Timing timing,
            Callbacks callbacks,
            Waits waits,
            Events events,
            Ids ids,
            Lifecycle lifecycle) {
        context = new LockContext(stores, timing, callbacks, waits, events, ids, lifecycle);
    }

    /** Every client takes names in the same order, so multi-locks cannot deadlock. */
    public DistributedLock lock(Collection<String> names, LeaseOptions options) {
        List<LockSpec> specs = new ArrayList<>(1);
        new TreeSet<>(names).forEach(name -> specs.add(spec(ObjectKind.LOCK, name, 1, options)));
        Checks.count("the number of names", specs.size(), Checks.MOST_ITEMS);
        return new LockHandle(context, specs, OutagePolicy.THROW);
    }

    public DistributedReadWriteLock readWriteLock(String name, LeaseOptions options) {
        return new ReadWriteHandle(context, spec(ObjectKind.RWLOCK, name, LockSpec.WRITER, options));
    }

    public DistributedSemaphore semaphore(String name, int capacity, LeaseOptions options) {
        Checks.count("capacity", capacity, Integer.MAX_VALUE);
        return new SemaphoreHandle(context, spec(ObjectKind.SEMAPHORE, name, capacity, options), OutagePolicy.THROW);
    }

    public LeaderElection election(String name, LeaseOptions options) {
        checkArgument(
                requireNonNull(options, "options").label().isEmpty(),
                "A leader's label is the name that it stands with, so an election's options must have none");
        return new ElectionHandle(context, spec(ObjectKind.ELECTION, name, 1, options));
    }

    /** Asks for an exclusive lock for one of Baton's recipes. Cancelling the future leaves nothing held. */
    public CompletableFuture<Optional<OwnLease>> acquireOwn(ObjectName lock, LeaseOptions options, boolean waits) {
        return OwnLease.acquire(context, new LockSpec(lock, 1, 1, label(options), options), waits);
    }

    public Optional<Lease> importLease(String text) {
        return LockHandle.widen(Blocking.join(LeaseTransfers.importLease(context, text)));
    }

    public CompletableFuture<Optional<Lease>> importLeaseAsync(String text) {
        return context.give(LeaseTransfers.importLease(context, text), LockHandle::widen);
    }

    public List<Lease> currentLeases() {
        Stream<LeaseHandle> ofViews =
                context.holds.mine().names.values().stream().map(hold -> hold.lease);
        return Stream.concat(context.bound.ofThisThread().stream(), ofViews)
                .filter(lease -> !lease.wasGivenUp())
                .<Lease>map(lease -> lease)
                .toList();
    }

    /** Ends every lease and candidacy. The future completes once the holders have stopped and the releases are sent. */
    public CompletableFuture<?> close() {
        return context.leases.close();
    }

    /** Keeps closing from waiting for the current thread to unlock, which it cannot do while it waits for closing. */
    public void skipHoldsOfThisThread() {
        context.holds.mine().names.values().forEach(ThreadHolds.NameHold::finishWork);
    }

    /** Throws unless this client can keep what the options ask for. */
    public void requireUsable(LeaseOptions options) {
        if (requireNonNull(options, "options").replicas() > 0) {
            context.store.requireWaitingForReplicas();
            Duration callTimeout = context.timing.callTimeout();
            checkArgument(
                    options.replicaTimeout().compareTo(callTimeout) < 0,
                    "The replica timeout, %s, must be shorter than the call timeout, %s",
                    options.replicaTimeout(),
                    callTimeout);
        }
    }

    /** Returns a spec with a weight of 1. */
    private LockSpec spec(ObjectKind kind, String name, long capacity, LeaseOptions options) {
        requireUsable(options);
        return new LockSpec(kind.named(name), 1, capacity, label(options), options);
    }

    private String label(LeaseOptions options) {
        return options.label().orElseGet(context.timing.environment()::processName);
    }
}
