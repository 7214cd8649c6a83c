package dev.baton.core.fleet;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timing;
import dev.baton.core.lock.HolderWork;
import dev.baton.fleet.PartitionLease;
import dev.baton.fleet.Partitions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The partitions of one {@link Session}, and what its listener is told of them. A partition stays here, and so on the
 * server, until its revocation has finished. Only the session's events change it.
 */
final class Holdings {
    private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);
    private static final long REST_AFTER_FAILURE = SECONDS.toNanos(1);

    /** Finishes once the session has ended and all its revocations have. It knows which thread is in the listener. */
    final HolderWork work = new HolderWork();

    private final Map<Integer, HeldPartition> byNumber = new ConcurrentSkipListMap<>();
    private final Partitions.Listener listener;
    private final Executor inOrder;
    private final Executor sessionEvents;
    private final Runnable onGivenUp;
    private final Validity validity;
    private final Timing timing;
    private long restsUntil;

    /** {@code onGivenUp} runs as one of {@code sessionEvents}, when a revocation has finished. */
    Holdings(
            FleetContext context,
            Partitions.Listener listener,
            Validity validity,
            Executor sessionEvents,
            Runnable onGivenUp) {
        this.listener = listener;
        this.validity = validity;
        this.sessionEvents = sessionEvents;
        this.onGivenUp = onGivenUp;
        inOrder = context.callbacks().inOrder();
        timing = context.timing();
        restsUntil = timing.now();
    }

    /** Returns how many partitions the server must keep for it, which includes those that are being revoked. */
    int size() {
        return byNumber.size();
    }

    /** Returns the tokens of those partitions. */
    Map<Integer, Long> tokens() {
        return ImmutableSortedMap.copyOf(Maps.transformValues(byNumber, HeldPartition::fencingToken));
    }

    /** Returns whether it takes no partitions for now, since its listener has just failed to start some. */
    boolean isResting() {
        return timing.now() < restsUntil;
    }

    List<PartitionLease> held() {
        return List.copyOf(
                byNumber.values().stream().filter(HeldPartition::isHeld).toList());
    }

    Optional<PartitionLease> held(int partition) {
        return Optional.<PartitionLease>ofNullable(byNumber.get(partition)).filter(PartitionLease::isHeld);
    }

    void assign(Map<Integer, Long> tokens) {
        List<HeldPartition> leases = tokens.entrySet().stream()
                .map(each -> new HeldPartition(each.getKey(), each.getValue(), validity))
                .toList();
        leases.forEach(lease -> byNumber.put(lease.partition(), lease));
        inOrder.execute(() -> work.runHere(() -> announce(leases)));
    }

    /** Revokes all but {@code share} partitions. It keeps those that it has had longest, whose work is warmest. */
    void revokeAbove(int share) {
        if (byNumber.size() > share) {
            revoke(byNumber.values().stream()
                    .filter(lease -> !lease.isRevoked())
                    .sorted(Comparator.comparingLong(HeldPartition::fencingToken))
                    .skip(share)
                    .toList());
        }
    }

    private void announce(List<HeldPartition> leases) {
        try {
            listener.onAssigned(List.copyOf(leases));
        } catch (Throwable e) {
            LOG.warn("{} partitions are revoked, because their onAssigned failed", leases.size(), e);
            sessionEvents.execute(() -> {
                restsUntil = timing.now() + REST_AFTER_FAILURE;
                revoke(leases);
            });
        }
    }

    private void revoke(List<HeldPartition> candidates) {
        List<HeldPartition> leases =
                candidates.stream().filter(HeldPartition::revoke).toList();
        if (!leases.isEmpty()) {
            inOrder.execute(() -> work.runHere(() -> listener.onRevoked(List.copyOf(leases))));
            inOrder.execute(() -> giveUpOnceStopped(leases));
        }
    }

    /** It looks again after each wait, since work that was running may have added more. */
    private void giveUpOnceStopped(List<HeldPartition> leases) {
        List<CompletableFuture<Boolean>> unfinished = leases.stream()
                .flatMap(lease -> lease.unfinishedWork().stream())
                .toList();
        if (unfinished.isEmpty()) {
            sessionEvents.execute(() -> {
                leases.forEach(lease -> byNumber.remove(lease.partition()));
                onGivenUp.run();
            });
        } else {
            Futures.when(Futures.all(unfinished), () -> giveUpOnceStopped(leases));
        }
    }
}
