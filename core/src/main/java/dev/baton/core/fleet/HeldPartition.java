package dev.baton.core.fleet;

import static java.util.Objects.requireNonNull;

import dev.baton.core.lock.HolderWork;
import dev.baton.fleet.PartitionLease;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** The lease on one partition. It is valid until it is revoked, or its session ends. */
final class HeldPartition implements PartitionLease {
    private final int partition;
    private final long token;
    private final Validity session;
    private final Set<HolderWork> unfinished = ConcurrentHashMap.newKeySet();
    private volatile boolean revoked;

    HeldPartition(int partition, long token, Validity session) {
        this.partition = partition;
        this.token = token;
        this.session = session;
    }

    @Override
    public int partition() {
        return partition;
    }

    @Override
    public long fencingToken() {
        return token;
    }

    @Override
    public boolean isHeld() {
        return session.holds() && !revoked;
    }

    @Override
    public void keepOthersOutUntil(CompletionStage<?> work) {
        requireNonNull(work, "work");
        HolderWork awaited = new HolderWork();
        unfinished.add(awaited);
        var unused = work.whenComplete((result, failure) -> {
            unfinished.remove(awaited);
            awaited.finish();
        });
    }

    /** Returns false if it had been revoked already. Only its session's events call this. */
    boolean revoke() {
        boolean isFirst = !revoked;
        revoked = true;
        return isFirst;
    }

    boolean isRevoked() {
        return revoked;
    }

    /** Returns the work that the next owner must wait for. */
    List<CompletableFuture<Boolean>> unfinishedWork() {
        return unfinished.stream().map(work -> work.finished).toList();
    }

    @Override
    public String toString() {
        return "lease on partition " + partition;
    }
}
